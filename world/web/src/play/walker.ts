/** Every request to walk, jump or stop goes through here. All but jumps go one at a time. */
import type { Game } from "../game";
import { Emitter } from "../model/emitter";
import { add, type Vec, vec } from "../model/space";
import type { Action, EntitySnapshot } from "../wire/generated";
import { foreseeRefusal, type Hindrance, isCarried, withinAJourney } from "./foresight/foresight";
import type { RoomGoal } from "./whereabouts";

/** A player who is falling, riding or against a wall can see why. */
const EXPLANATIONS: Partial<Record<Hindrance, string>> = {
  battery: "Your battery is flat.",
  water: "That is open water, and you cannot swim.",
};

/** How the server's refusal begins when the place itself is the trouble. */
const NO_ROOM = "nobody can stand";
/** Refusals of a jump whose reason is plain to see. */
const NO_FOOTING = /in the air|in the water|rolling|being carried/;
// Enough to clear a wall at any angle, and too little to pass through one.
const ASIDE_M = 0.25;

/** The corners of a square round `middle`, without the one that `offset` leads to. The opposite one is first. */
export function otherSides(middle: Vec, { X, Z }: Vec): Vec[] {
  return [vec(-X, 0, -Z), vec(Z, 0, -X), vec(-Z, 0, X)].map((offset) => add(middle, offset));
}

function justBeside(point: Vec): Vec[] {
  const east = vec(ASIDE_M, 0, 0);
  return [add(point, east), ...otherSides(point, east)];
}

export class Walker {
  /** Where a walk to a chosen place will end, or null when there is none. */
  readonly headed = new Emitter<[end: Vec | null]>();
  /** Rises with each order, so that an errand can tell that it has been overruled. */
  orders = 0;
  private inFlight: Promise<unknown> | null = null;
  private isMarked = false;
  /** A result comes before the delta that shows its journey. */
  private isJourneyDue = false;

  private jumpsInFlight = 0;

  constructor(
    private readonly game: Game,
    readonly isRunning: () => boolean = () => false,
  ) {
    game.mirror.entityChanged.on((now, before) => {
      if ((now ?? before)?.Id !== game.session.bodyId.value) return;
      this.isJourneyDue = false;
      const isWalking = this.isMarked && now && !isCarried(now);
      this.headed.emit((isWalking && now.Components.journey?.Waypoints.at(-1)) || null);
    });
  }

  get isBusy(): boolean {
    return this.inFlight !== null || this.jumpsInFlight > 0;
  }

  hindrance(body: EntitySnapshot, to: Vec): Hindrance | null {
    return foreseeRefusal(this.game, body, to, this.game.session.clock.now());
  }

  explain(hindrance: Hindrance): void {
    const words = EXPLANATIONS[hindrance];
    if (words) this.game.noticed.emit(words, "news");
  }

  /**
   * Has the server find a way to a place, or else to one that is `asGood`. If there is none it goes straight toward it,
   * as far as it can, and says why unless `isQuiet`. False if the walk was withheld, refused or overruled.
   */
  walkTo(point: Vec, isQuiet = false, asGood: readonly Vec[] = []): Promise<boolean> {
    return this.inTurn(async (body) => {
      const to = withinAJourney(this.game.transformOf(body).Position, point);
      const hindrance = this.hindrance(body, to);
      if (hindrance && hindrance !== "blocked") {
        this.explain(hindrance);
        return false;
      }
      const order = this.orders;
      const refusal = await this.setOff("navigate_entity", body, to, true);
      if (!refusal) return true;
      for (const place of [...asGood, ...(refusal.message.startsWith(NO_ROOM) ? justBeside(to) : [])]) {
        if (this.orders !== order) return false;
        if (!(await this.setOff("navigate_entity", body, place, true))) return true;
      }
      if (!isQuiet) this.game.report(refusal);
      return !hindrance && !(await this.setOff("move_entity", body, to, true));
    });
  }

  /** False if it was refused, which the player is told, or overruled. */
  goToRoom(goal: RoomGoal): Promise<boolean> {
    return this.inTurn(async (body) => {
      this.isMarked = true;
      const action: Action = { ...goal, action: "go_to_room", Entity: body.Id, Run: this.isRunning() };
      const isGoing = (await this.game.attempt(action)) !== null;
      this.isJourneyDue ||= isGoing;
      return isGoing;
    });
  }

  /** One stretch of a steered walk, which its caller has found worth asking for. Why it failed, or false if overruled. */
  stride(to: Vec): Promise<Error | null | false> {
    return this.inTurn((body) => this.setOff("move_entity", body, to, false));
  }

  /** It does not wait its turn, since the moment matters. One that is standing leaps `toward` a place. */
  async jump(toward: Vec | null): Promise<void> {
    const { body } = this.game;
    if (!body) return;
    this.isJourneyDue ||= toward !== null;
    this.jumpsInFlight++;
    const refusal = await this.send({
      action: "jump_entity",
      Entity: body.Id,
      ...(toward && { Toward: toward }),
    });
    this.jumpsInFlight--;
    if (refusal && !NO_FOOTING.test(refusal.message)) this.game.report(refusal);
  }

  stop(): Promise<boolean> {
    return this.inTurn(async (body) => {
      // A jumper would walk on when it had landed.
      const { journey, physics, riding } = body.Components;
      const isWalking = (((journey || physics?.Origin) && !riding) || this.isJourneyDue) && !isCarried(body);
      return Boolean(isWalking) && !(await this.send({ action: "stop_entity", Entity: body.Id }));
    });
  }

  private async setOff(
    action: "move_entity" | "navigate_entity",
    body: EntitySnapshot,
    to: Vec,
    isMarked: boolean,
  ): Promise<Error | null> {
    this.isMarked = isMarked;
    const Destination = { X: to.X, Y: to.Y, Z: to.Z };
    const refusal = await this.send({ action, Entity: body.Id, Destination, Run: this.isRunning() });
    this.isJourneyDue ||= !refusal;
    return refusal;
  }

  /** Why it failed, or null. */
  private send(action: Action): Promise<Error | null> {
    return this.game.perform(action).then(
      () => null,
      (error: Error) => error,
    );
  }

  /** Of the orders given while one is in flight, only the last is carried out. */
  private async inTurn<T>(order: (body: EntitySnapshot) => Promise<T>): Promise<T | false> {
    const number = ++this.orders;
    while (this.inFlight) await this.inFlight;
    const body = this.game.body;
    if (!body || number !== this.orders) return false;
    const done = order(body).finally(() => {
      this.inFlight = null;
    });
    this.inFlight = done;
    return done;
  }
}
