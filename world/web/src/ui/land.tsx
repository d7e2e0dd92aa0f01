/** The ground where the player stands, or where a spectator is looking. */
import type { Client } from "../client";
import { CHUNK_M, chunkAt, chunkKey } from "../model/space";
import { Access } from "./access";
import { Affordances } from "./affordances";
import { useAnswer, useEvery } from "./asking";
import { Refusal } from "./fields";
import { useRedraw } from "./kit";
import { useNames } from "./names";

export function Land({ client: { game } }: { client: Client }) {
  const [At, names] = [game.body ? game.transformOf(game.body).Position : game.focus, useNames()];
  useEvery(500, useRedraw());
  const inspect = () => game.connection.act({ action: "inspect_land", At });
  const { value: inspected, refusal } = useAnswer(game, inspect, [chunkKey(chunkAt(At.X, At.Z))]);
  if (!inspected?.Land) return <Refusal words={refusal} />;
  const { Chunk, Chunks, Holder } = inspected.Land;
  const span = (index: number) => `${index * CHUNK_M} to ${(index + 1) * CHUNK_M}`;
  return (
    <>
      <p>
        {Holder ? `This ground is held by ${names.describe(Holder)}` : "This ground is free"}
        {Chunks.length > 1 && `, in a claim of ${Chunks.length} chunks`}.
      </p>
      <p class="faint">
        Chunk {Chunk.X}, {Chunk.Z}: {span(Chunk.X)} m east, {span(Chunk.Z)} m north.
      </p>
      <Affordances key={chunkKey(Chunk)} game={game} offered={inspected.Affordances ?? []} />
      {game.session.player.value ? <Access inspected={inspected} /> : <p>Enter with a name to claim land.</p>}
    </>
  );
}
