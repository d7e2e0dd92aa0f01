import type { Game } from "../game";
import { gaugeAt, readoutsOf } from "../model/gauges";
import type { EntitySnapshot } from "../wire/generated";
import { useEvery } from "./asking";
import { useRedraw } from "./kit";

export function Readouts({ game, entity }: { game: Game; entity: EntitySnapshot }) {
  const ticks = game.session.clock.now();
  const readouts = readoutsOf(entity.Components).map(([key, readout]) => ({
    key,
    readout,
    ...gaugeAt(readout, entity.Components, ticks),
  }));
  useEvery(readouts.some((each) => each.isCounting) ? 500 : null, useRedraw());
  if (readouts.length === 0) return null;
  return (
    <ul class="list well" aria-label="Readouts">
      {readouts.map(({ key, readout, value, full }) => (
        <li key={key} class="pair readout">
          {readout.Label && <span class="faint">{readout.Label}</span>}
          <span>{readout.Text ?? value?.toLocaleString(undefined, { maximumFractionDigits: 1 })}</span>
          {readout.Kind === "bar" && value !== null && full !== null && (
            <progress aria-label={readout.Label ?? key} value={value} max={full} />
          )}
        </li>
      ))}
    </ul>
  );
}
