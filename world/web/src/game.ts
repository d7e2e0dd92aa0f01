/** All that the view, the controls and the panels share. */
import { signal } from "@preact/signals";
import { Designs } from "./model/designs";
import { Emitter } from "./model/emitter";
import { Mirror } from "./model/mirror";
import { transformAt } from "./model/motion";
import { levelDistance, ORIGIN, type Vec } from "./model/space";
import { Streaming } from "./model/streaming";
import { Session } from "./session";
import type { Pick } from "./view/pick";
import { Connection } from "./wire/connection";
import type {
  Action,
  ActionResultMessage,
  EntityId,
  EntitySnapshot,
  TransformComponent,
} from "./wire/generated";

const RESTREAM_EVERY_M = 8;
// A refusal gives these for programs, after the names that people go by.
const ENTITY_IDS = / \([\da-f-]{36}\)/g;

/** While there is one, pointing at the world is its business, and neither walks nor selects. */
export interface PointerTool {
  hover(pick: Pick | null): void;
  click(pick: Pick | null): void;
  cancel(): void;
}

export class Game {
  readonly connection: Connection;
  readonly session: Session;
  readonly mirror = new Mirror();
  readonly designs: Designs;
  readonly streaming: Streaming;
  /** The thing whose buttons are showing. */
  readonly selected = signal<EntityId | null>(null);
  readonly tool = signal<PointerTool | null>(null);
  /** The machine whose Lua is being edited. */
  readonly programming = signal<EntityId | null>(null);
  /** Something to tell the player. A refusal is in the server's words. */
  readonly noticed = new Emitter<[words: string, kind: "refusal" | "news"]>();
  /** The result of each action that was asked for through `attempt` or `perform`, and succeeded. */
  readonly acted = new Emitter<[action: Action, result: ActionResultMessage]>();
  private focusPoint = ORIGIN;
  private streamedAt = ORIGIN;

  constructor(socketUrl: string, sightM: number) {
    this.connection = new Connection(socketUrl);
    this.session = new Session(this.connection);
    this.designs = new Designs(this.connection, this.mirror, () => this.focus);
    this.streaming = new Streaming(this.connection, this.mirror, () => this.focus, sightM);
    this.connection.received.on((message) => {
      if (message.type === "chunk_snapshot") this.mirror.applySnapshot(message);
      if (message.type === "entity_delta") this.mirror.applyDelta(message);
      if (message.type === "prop_delta") this.mirror.props.apply(message);
      if (message.type === "world_bootstrap" && this.focusPoint === ORIGIN)
        this.focus = message.SpawnPosition;
    });
    this.session.ready.on(() => this.streaming.restart());
    this.session.tookBody.on((body) => {
      this.focus = this.transformOf(body).Position;
    });
    this.session.troubled.on((error) => this.report(error));
    this.mirror.entityChanged.on((now, before) => {
      if (!now && before?.Id === this.session.bodyId.value) void this.findBody(before.Id);
    });
  }

  /** What the camera is looking at. Chunks are streamed round it. */
  get focus(): Vec {
    return this.focusPoint;
  }

  set focus(point: Vec) {
    this.focusPoint = point;
    if (this.session.status.value !== "online" || levelDistance(point, this.streamedAt) < RESTREAM_EVERY_M)
      return;
    this.streamedAt = point;
    this.streaming.update();
  }

  get body(): EntitySnapshot | undefined {
    return this.mirror.entities.get(this.session.bodyId.value ?? "");
  }

  /** Everything within sight has arrived. */
  get isLoaded(): boolean {
    return this.session.status.value === "online" && this.streaming.isComplete && this.designs.isComplete;
  }

  transformOf(entity: EntitySnapshot): TransformComponent {
    return transformAt(entity.Components, this.session.clock.now());
  }

  /** For a form that shows a refusal itself. Throws `Refused`. */
  async perform(action: Action): Promise<ActionResultMessage> {
    const result = await this.connection.act(action);
    this.acted.emit(action, result);
    return result;
  }

  /** Null if it was refused, which the player is told. */
  async attempt(action: Action): Promise<ActionResultMessage | null> {
    try {
      return await this.perform(action);
    } catch (error) {
      this.report(error);
      return null;
    }
  }

  report(error: unknown): void {
    const words = error instanceof Error ? error.message : String(error);
    this.noticed.emit(words.replace(ENTITY_IDS, ""), "refusal");
  }

  /** A body that leaves the watched chunks has been sent far away, or demolished. */
  private async findBody(id: EntityId): Promise<void> {
    try {
      const { Entity: body } = await this.connection.act({ action: "inspect_entity", Entity: id });
      if (body) this.focus = this.transformOf(body).Position;
    } catch {
      if (this.connection.isOpen && this.session.bodyId.value === id) this.session.bodyId.value = null;
    }
  }
}
