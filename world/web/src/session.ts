/** Who this window is in the world, on every socket that it opens. */
import { computed, signal } from "@preact/signals";
import { Emitter } from "./model/emitter";
import { Almanac } from "./model/heavens";
import { Clock } from "./wire/clock";
import { type Connection, Disconnected, Refused } from "./wire/connection";
import { fetchWhyTurnedAway } from "./wire/gate";
import type { EntitySnapshot, HelloMessage, WorldBootstrapMessage } from "./wire/generated";
import { Invitation } from "./wire/invitation";
import { keep, recall } from "./wire/keepsakes";
import { uuid } from "./wire/uuid";

const PROTOCOL_VERSION = 1;
const TAKEN_OVER = 1000;
const PUT_OUT = 1008;
const SYNC_EVERY_MS = 30_000;
// A reply that was held up says little about when it was written.
const SLOWER_THAN_BEST = 2;
const JITTER_MS = 20;

export class Session {
  readonly clock = new Clock();
  readonly status = signal<"connecting" | "online" | "reconnecting">("connecting");
  readonly bootstrap = signal<WorldBootstrapMessage | null>(null);
  readonly speed = signal(1);
  readonly almanac = signal<Almanac | null>(null);
  readonly player = computed(() => this.bootstrap.value?.Player ?? null);
  /** As `Owner` spells it. */
  readonly owner = computed(() => this.player.value && `player:${this.player.value.Id}`);
  readonly bodyId = signal<string | null>(null);
  readonly invitation = new Invitation();
  /** Why the token that this browser keeps does not sign it in. */
  readonly whySignedOut = signal<string | null>(null);
  /** Why the server will not open the first socket. */
  readonly whyTurnedAway = signal<string | null>(null);
  /** On each new socket, once it is known who this is. */
  readonly ready = new Emitter();
  readonly tookBody = new Emitter<[body: EntitySnapshot]>();
  readonly troubled = new Emitter<[error: unknown]>();
  private bestRoundTripMs = Number.POSITIVE_INFINITY;
  private whyPutOut: string | null = null;

  constructor(private readonly connection: Connection) {
    connection.opened.on(() => void this.greet());
    connection.closed.on((code, reason) => {
      // A duplicated tab starts with the same key, and the two would put each other out for ever.
      if (code === TAKEN_OVER) keep("resume", uuid(), "sessionStorage");
      if (code === PUT_OUT) this.whyPutOut = reason;
      if (this.bootstrap.value) this.status.value = "reconnecting";
      else void this.askWhyTurnedAway();
      this.clock.stop();
    });
    connection.received.on((message) => {
      if ("Solar" in message && message.Solar) this.almanac.value = new Almanac(message.Solar);
      if (message.type !== "simulation_state" && message.type !== "world_bootstrap") return;
      this.clock.set(
        message.Simulation,
        Number.isFinite(this.bestRoundTripMs) ? this.bestRoundTripMs / 2 : 0,
      );
      this.speed.value = message.Simulation.Speed;
    });
    setInterval(() => void this.syncClock(), SYNC_EVERY_MS);
  }

  /** The secret that signs this account in, here or in another browser. */
  get token(): string | null {
    return recall(this.tokenKey);
  }

  /** Registers a new name, or signs in with a token, and takes a body. Throws `Refused`. */
  async enter(as: { LoginName: string } | { Token: string }): Promise<void> {
    const Invite = "LoginName" in as && this.invitation.code.value;
    await this.hello(Invite ? { ...as, Invite } : as);
    keep(this.tokenKey, "Token" in as ? as.Token : (this.player.value?.Token ?? null));
    if (Invite) this.invitation.set(null);
    this.whySignedOut.value = null;
    await this.takeBody();
  }

  /** Forgets the token, and starts afresh as a spectator. */
  leave(): void {
    keep(this.tokenKey, null);
    location.reload();
  }

  async takeBody(): Promise<void> {
    const { Entity: body } = await this.connection.act({ action: "take_body" });
    this.bodyId.value = body?.Id ?? null;
    if (body) this.tookBody.emit(body);
  }

  private get tokenKey(): string {
    return `token.${this.bootstrap.value?.PlanetId}`;
  }

  private async greet(): Promise<void> {
    try {
      const known = this.bootstrap.value;
      // As a spectator first: a token goes only to the world that issued it.
      const world = await this.connection.ask(this.greeting({}), "world_bootstrap");
      if (known && known.PlanetId !== world.PlanetId) return location.reload();
      if (!known) this.bootstrap.value = world;
      const token = this.token;
      if (token) await this.enter({ Token: token }).catch((error) => this.fallBack(error, world, known));
      else this.beSpectator(world);
      if (this.whyPutOut) this.troubled.emit(new Refused(this.whyPutOut));
      this.whyPutOut = null;
      this.bestRoundTripMs = Number.POSITIVE_INFINITY;
      await this.syncClock();
      if (!this.connection.isOpen) return;
      this.status.value = "online";
      this.ready.emit();
    } catch (error) {
      if (!(error instanceof Disconnected)) this.troubled.emit(error);
    }
  }

  private fallBack(error: unknown, world: WorldBootstrapMessage, known: WorldBootstrapMessage | null): void {
    if (!(error instanceof Refused)) throw error;
    if (this.bootstrap.value === (known ?? world)) {
      this.whySignedOut.value = this.whyPutOut ?? error.message;
      this.whyPutOut = null;
      this.beSpectator(world);
    } else {
      // The hello was accepted, and it was the body that was refused.
      this.troubled.emit(error);
    }
  }

  private async askWhyTurnedAway(): Promise<void> {
    this.whyTurnedAway.value = await fetchWhyTurnedAway();
  }

  private beSpectator(world: WorldBootstrapMessage): void {
    this.bootstrap.value = world;
    this.bodyId.value = null;
  }

  private async hello(as: Partial<HelloMessage>): Promise<void> {
    this.bootstrap.value = await this.connection.ask(this.greeting(as), "world_bootstrap");
  }

  private greeting(as: Partial<HelloMessage>): HelloMessage {
    const ResumeKey = recall("resume", "sessionStorage") ?? uuid();
    keep("resume", ResumeKey, "sessionStorage");
    return { ...as, type: "hello", ProtocolVersion: PROTOCOL_VERSION, ClientName: "browser", ResumeKey };
  }

  private async syncClock(): Promise<void> {
    const sentMs = performance.now();
    const answer = await this.connection.ask({ type: "clock_request" }, "clock").catch(() => null);
    if (!answer) return;
    const roundTripMs = performance.now() - sentMs;
    const isTrusted = roundTripMs <= this.bestRoundTripMs * SLOWER_THAN_BEST + JITTER_MS;
    // The best is let slip a little each time, since a network can become slower for good.
    this.bestRoundTripMs = Math.min(roundTripMs, this.bestRoundTripMs * 1.25 + 1);
    if (isTrusted) this.clock.set(answer.Simulation, roundTripMs / 2);
  }
}
