import type { Game } from "../../game";
import { CHUNK_M } from "../../model/space";
import { Panel } from "../kit";
import type { Land } from "./land";

export function ClaimOffer({ game, land }: { game: Game; land: Land }) {
  const offer = land.offer.value;
  if (!offer) return null;
  const { name, chunks } = offer;
  const decline = () => land.stopOffering();
  const claim = async () => {
    if (await game.attempt({ action: "claim_land", Chunks: chunks }))
      game.noticed.emit("The ground is yours.", "news");
  };
  return (
    <Panel title="Claim this ground?" class="claim-offer" onClose={decline}>
      <p>
        Your {name} stands on free ground. Claim the{" "}
        {chunks.length === 1 ? "square" : `${chunks.length} squares`} of {CHUNK_M} m under it, and nobody else
        can build or fell there without your leave, though anybody can still walk in.
      </p>
      <p class="faint">You can also claim and release ground later, under Land.</p>
      <div class="row">
        <button type="button" class="primary grow" onClick={claim}>
          Claim it
        </button>
        <button type="button" onClick={decline}>
          No, thanks
        </button>
      </div>
    </Panel>
  );
}
