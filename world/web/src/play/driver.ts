/** Works the controls of the vehicle that the player is driving. */
import { signal } from "@preact/signals";
import type { Game } from "../game";
import type { EntityId, EntitySnapshot } from "../wire/generated";

/** Each is from −1 to 1. */
export interface Levers {
  readonly Throttle: number;
  readonly Steer: number;
  readonly Climb: number;
}

const NEUTRAL: Levers = { Throttle: 0, Steer: 0, Climb: 0 };

export class Driver {
  /** What the player is aboard, at its controls or not. */
  readonly aboard = signal<EntityId | null>(null);
  /** The profile of what they are driving. */
  readonly profile = signal<string | null>(null);
  private sent = NEUTRAL;

  constructor(
    private readonly game: Game,
    private readonly held: () => Levers,
  ) {
    game.mirror.entityChanged.on((now, before) => {
      const id = (now ?? before)?.Id;
      if (id === game.session.bodyId.value || id === this.aboard.value) this.review();
    });
    game.session.bodyId.subscribe(() => this.review());
    // The server lets go for a driver who drops off.
    game.session.ready.on(() => this.sendAfresh());
  }

  get vehicle(): EntitySnapshot | undefined {
    const riding = this.game.body?.Components.riding;
    const ridden = riding && riding.Seat === null ? this.game.mirror.entities.get(riding.Entity) : undefined;
    return ridden?.Components.rideable?.Profile ? ridden : undefined;
  }

  /** For whenever a key or the stick has changed. */
  update(): void {
    const { game, vehicle, sent } = this;
    if (!vehicle || game.session.status.value !== "online") return;
    const held = this.held();
    const levers = { ...held, Climb: this.profile.value === "plane" ? held.Climb : 0 };
    if (levers.Throttle === sent.Throttle && levers.Steer === sent.Steer && levers.Climb === sent.Climb)
      return;
    this.sent = levers;
    // Not through `attempt`, since open panels ask the server again after each of those.
    game.connection
      .act({ action: "steer_entity", Entity: vehicle.Id, ...levers })
      .catch((error) => this.vehicle && game.report(error));
  }

  boost(): void {
    const { vehicle } = this;
    if (!vehicle) return;
    void this.game.attempt({ action: "boost_entity", Entity: vehicle.Id });
    // A parked vehicle remembers no steering.
    if (!vehicle.Components.drive) this.sendAfresh();
  }

  private review(): void {
    const aboard = this.game.body?.Components.riding?.Entity ?? null;
    const profile = this.vehicle?.Components.rideable?.Profile ?? null;
    if (aboard === this.aboard.peek() && profile === this.profile.peek()) return;
    if (aboard !== this.aboard.peek()) this.sent = NEUTRAL;
    [this.aboard.value, this.profile.value] = [aboard, profile];
    this.update();
  }

  private sendAfresh(): void {
    this.sent = NEUTRAL;
    this.update();
  }
}
