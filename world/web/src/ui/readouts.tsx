import type { Game } from "../game";
import { TICKS_PER_SECOND } from "../model/motion";
import type { Components, EntitySnapshot, Readout } from "../wire/generated";
import { useEvery } from "./asking";
import { useRedraw } from "./kit";

export function Readouts({ game, entity }: { game: Game; entity: EntitySnapshot }) {
  const readouts = Object.entries(entity.Components.readouts ?? {}).sort(([, a], [, b]) => a.Order - b.Order);
  const isMoving = readouts.some(([, each]) => each.Source !== "given" || each.RatePerSecond);
  useEvery(isMoving ? 500 : null, useRedraw());
  if (readouts.length === 0) return null;
  return (
    <ul class="list well" aria-label="Readouts">
      {readouts.map(([key, readout]) => {
        const { value, full } = gauge(readout, entity.Components, game.session.clock.now());
        return (
          <li key={key} class="pair readout">
            {readout.Label && <span class="faint">{readout.Label}</span>}
            <span>{readout.Text ?? value?.toLocaleString(undefined, { maximumFractionDigits: 1 })}</span>
            {readout.Kind === "bar" && value !== null && full && (
              <progress aria-label={readout.Label ?? key} value={value} max={full} />
            )}
          </li>
        );
      })}
    </ul>
  );
}

function gauge(
  readout: Readout,
  { energy, growth }: Components,
  ticks: number,
): { value: number | null; full: number | null } {
  const since = (asOf: number | null) => Math.max(0, ticks - (asOf ?? ticks)) / TICKS_PER_SECOND;
  if (readout.Source === "energy" && energy) {
    const used = (energy.DrawW * since(energy.AsOfTicks)) / 3600;
    return { value: Math.max(0, (energy.ChargeWh ?? energy.CapacityWh) - used), full: energy.CapacityWh };
  }
  if (readout.Source === "growth")
    return {
      value: growth
        ? Math.min(1, (ticks - growth.StartTimeTicks) / (growth.MatureTimeTicks - growth.StartTimeTicks))
        : 1,
      full: 1,
    };
  const { Value, RatePerSecond: rate, Limit, Maximum: full } = readout;
  if (Value === null || !rate) return { value: Value, full };
  const moved = Value + rate * since(readout.AsOfTicks);
  if (Limit === null) return { value: moved, full };
  return {
    value: rate > 0 ? Math.min(moved, Math.max(Limit, Value)) : Math.max(moved, Math.min(Limit, Value)),
    full,
  };
}
