import type { Game } from "../../game";
import { CHUNK_M } from "../../model/space";
import { Panel } from "../kit";
import type { Land } from "./land";

export function ClaimOffer({ game, land }: { game: Game; land: Land }) {
  const offer = land.offer.value;
  if (!offer) return null;
  const { name, chunks } = offer;
  const close = () => {
    land.offer.value = null;
  };
  const claim = async () => {
    if (await game.attempt({ action: "claim_land", Chunks: chunks }))
      game.noticed.emit("The ground is yours.", "news");
  };
  return (
    <Panel title="Claim this ground?" class="claim-offer" onClose={close}>
      <p>
        Your {name} stands on free ground. Claim the{" "}
        {chunks.length === 1 ? "square" : `${chunks.length} squares`} of {CHUNK_M} m under it, and nobody else
        can build or fell there without your leave, though anybody can still walk in.
      </p>
      <div class="row">
        <button type="button" class="primary grow" onClick={claim}>
          Claim it
        </button>
        <button type="button" onClick={() => land.stopOffering()}>
          No, thanks
        </button>
      </div>
    </Panel>
  );
}
