/** The offer to get on or off or to play or to see to a wreck, and a driver's speed and buttons. */
import type { Client } from "../client";
import type { Game } from "../game";
import { driveSeconds, driveSpeed, driveTransform } from "../model/driving";
import { TICKS_PER_SECOND } from "../model/motion";
import type { Controls } from "../play/controls";
import type { EntitySnapshot } from "../wire/generated";
import { useEvery } from "./asking";
import { useEntity, useRedraw } from "./kit";
import "./dashboard.css";

const READ_EVERY_MS = 125;
const KM_PER_H = 3.6;
const RECHARGE_S = 5;

/** A button that took the focus would then be pressed by Space and Enter. */
const keepFocus = (event: Event) => event.preventDefault();

export function Dashboard({ client: { game, controls } }: { client: Client }) {
  const [offer, profile] = [controls.boarding.offer.value, controls.driver.profile.value];
  const wreck = game.selected.value ? undefined : controls.boarding.wreck.value;
  if (!(offer || wreck) || (game.tool.value && !profile)) return null;
  return (
    <div class="dashboard" role="toolbar" aria-label="Ride" data-profile={profile} onMouseDown={keepFocus}>
      {profile && <Instruments game={game} controls={controls} profile={profile} />}
      {wreck && <Wreck game={game} wreck={wreck} />}
      {offer && (
        <button type="button" class="offer" onClick={() => controls.useOrBoard()}>
          <kbd>F</kbd> <span>{offer}</span>
        </button>
      )}
    </div>
  );
}

function Wreck({ game, wreck }: { game: Game; wreck: EntitySnapshot }) {
  const select = () => {
    game.selected.value = wreck.Id;
  };
  return (
    <button type="button" class="offer" onClick={select}>
      <span>Broken {game.designs.of(wreck)?.Name ?? wreck.Type}</span>
    </button>
  );
}

function Instruments({ game, controls, profile }: { game: Game; controls: Controls; profile: string }) {
  const [vehicle, ticks] = [useEntity(game, controls.driver.aboard.value), game.session.clock.now()];
  const { drive, rideable } = vehicle?.Components ?? {};
  const readyInS = Math.max((rideable?.BoostReadyTicks ?? ticks) - ticks, 0) / TICKS_PER_SECOND;
  const isChanging = (drive || readyInS > 0) && game.session.speed.value > 0;
  useEvery(isChanging ? READ_EVERY_MS : null, useRedraw());
  const speed = drive ? Math.abs(driveSpeed(drive, driveSeconds(drive, ticks))) : 0;
  return (
    <>
      <p class="reading">
        <b>{Math.round(speed * KM_PER_H)}</b> km/h
      </p>
      {profile === "plane" && vehicle && (
        <>
          <p class="reading">
            <b>{Math.round(altitudeM(game, vehicle, ticks))}</b> m up
          </p>
          <Held keyName="Space" label="Climb" hold={(isHeld) => controls.holdClimb(isHeld ? 1 : 0)} />
          <Held keyName="Shift" label="Descend" hold={(isHeld) => controls.holdClimb(isHeld ? -1 : 0)} />
        </>
      )}
      {profile === "car" && (
        <button
          type="button"
          class="boost"
          aria-disabled={readyInS > 0}
          style={{ "--charge": `${100 * Math.max(1 - readyInS / RECHARGE_S, 0)}%` }}
          // A second finger makes no click, and the first is on the stick.
          onPointerDown={() => controls.driver.boost()}
          onClick={({ detail }) => detail === 0 && controls.driver.boost()}
        >
          <kbd>Shift</kbd> {boostWords(readyInS, ticks < (rideable?.BoostEndTicks ?? ticks))}
        </button>
      )}
    </>
  );
}

function Held({ keyName, label, hold }: { keyName: string; label: string; hold(isHeld: boolean): void }) {
  const press = (event: PointerEvent) => {
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
    hold(true);
  };
  return (
    <button
      type="button"
      tabIndex={-1}
      onPointerDown={press}
      onLostPointerCapture={() => hold(false)}
      onContextMenu={keepFocus}
    >
      <kbd>{keyName}</kbd> {label}
    </button>
  );
}

function boostWords(readyInS: number, isBoosting: boolean): string {
  if (isBoosting) return "Boosting";
  return readyInS > 0 ? `Boost in ${Math.ceil(readyInS)} s` : "Boost";
}

function altitudeM(game: Game, { Components: { drive } }: EntitySnapshot, ticks: number): number {
  if (!drive || drive.Heights) return 0;
  const { X, Y, Z } = driveTransform(drive, ticks).Position;
  return Math.max(Y - Math.max(game.mirror.groundHeight(X, Z) ?? 0, 0), 0);
}
