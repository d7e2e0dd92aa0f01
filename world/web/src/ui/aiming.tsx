/** Choosing where a thing is thrown or sent: by pointing at the world, or by a bearing and a distance. */
import { useLayoutEffect, useState } from "preact/hooks";
import type { Client } from "../client";
import type { PointerTool } from "../game";
import { add, ORIGIN, UNTURNED, type Vec, vec } from "../model/space";
import type { Action, EntitySnapshot } from "../wire/generated";
import { throwVelocity } from "./arc";
import { useLatest } from "./kit";
import { Step } from "./step";

export type Errand = "Throw" | "Send";

interface AimingProps {
  client: Client;
  entity: EntitySnapshot;
  errand: Errand;
  onClose(): void;
}

export function Aiming({ client: { game, view, controls }, entity, errand, onClose }: AimingProps) {
  const [bearing, setBearing] = useState(
    `${((Math.round((controls.bearingRad * 180) / Math.PI) % 360) + 360) % 360}`,
  );
  const [distance, setDistance] = useState("8");
  const actionTo = useLatest((point: Vec): Action => {
    if (errand === "Send") return { action: "navigate_entity", Entity: entity.Id, Destination: point };
    const gravity = entity.Components.physics?.GravityMetersPerSecondSquared ?? 0;
    const Velocity = throwVelocity(game.transformOf(entity).Position, point, gravity);
    return { action: "throw_entity", Entity: entity.Id, Velocity };
  });

  useLayoutEffect(() => {
    const visual = game.designs.of(entity)?.Visual;
    const ghost = visual && view.things.ghost([{ visual, offset: ORIGIN, rotation: UNTURNED }]);
    const { Rotation } = game.transformOf(entity);
    const tool: PointerTool = {
      hover: (pick) => ghost?.moveTo(pick && { Position: pick.point, Rotation }, true),
      click: async (pick) => {
        if (pick && (await game.attempt(actionTo.current(pick.point)))) onClose();
      },
      cancel: onClose,
    };
    game.tool.value?.cancel();
    game.tool.value = tool;
    const stopWatching = game.tool.subscribe((now) => now !== tool && onClose());
    return () => {
      stopWatching();
      ghost?.dispose();
      if (game.tool.value === tool) game.tool.value = null;
    };
  }, []);

  const goByNumbers = async () => {
    const [radians, metres] = [(Number(bearing) * Math.PI) / 180, Number(distance)];
    const level = add(
      game.transformOf(entity).Position,
      vec(Math.sin(radians) * metres, 0, Math.cos(radians) * metres),
    );
    const action = actionTo.current({ ...level, Y: game.mirror.groundHeight(level.X, level.Z) ?? level.Y });
    await game.perform(action);
  };
  return (
    <Step verb={`${errand} it`} onSubmit={goByNumbers} onClose={onClose}>
      <p class="aiming">Point at where it should go, or say how far.</p>
      <div class="row">
        <NumberField label="Metres" value={distance} set={setDistance} />
        <NumberField label="Bearing (90 is east)" value={bearing} set={setBearing} />
      </div>
    </Step>
  );
}

function NumberField({ label, value, set }: { label: string; value: string; set(value: string): void }) {
  return (
    <label class="field grow">
      <span>{label}</span>
      <input
        type="number"
        step="any"
        required
        value={value}
        onInput={(event) => set(event.currentTarget.value)}
      />
    </label>
  );
}
