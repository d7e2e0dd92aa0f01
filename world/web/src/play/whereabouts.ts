/** The room that the body is in, as the server describes it, and going to another. */
import { signal } from "@preact/signals";
import type { Game } from "../game";
import type { EntityId, GoToRoomAction, PlaceSnapshot, ThresholdMessage } from "../wire/generated";
import type { Walker } from "./walker";

// A walker that gives up at a door, or finds no way on, says nothing unless it is asked.
const ASK_ON_THE_WAY_MS = 400;

export type RoomGoal = Pick<GoToRoomAction, "Building" | "Room" | "Exit">;

export class Whereabouts {
  /** Null outdoors. */
  readonly place = signal<PlaceSnapshot | null>(null);
  private next: Promise<PlaceSnapshot | null> | null = null;
  private last: Promise<unknown> = Promise.resolve();
  private wasRefused = false;

  constructor(
    private readonly game: Game,
    private readonly walker: Walker,
  ) {
    game.connection.received.on((message) => message.type === "threshold" && this.cross(message));
    game.session.tookBody.on(() => void this.ask());
    game.session.bodyId.subscribe((id) => {
      if (!id) this.place.value = null;
    });
    game.mirror.entityChanged.on((now, before) => {
      if ((now ?? before)?.Id === this.place.peek()?.Building) void this.ask();
    });
  }

  isIn(building: EntityId, room: string): boolean {
    const place = this.place.value;
    return place?.Building === building && place.Room === room;
  }

  /** Resolves when the walk is over, however many doors it waits at. False if it fell short or was overruled. */
  async go(goal: RoomGoal): Promise<boolean> {
    const { game, walker } = this;
    if (!game.body) game.noticed.emit("Enter with a name to go there.", "news");
    this.wasRefused = false;
    const going = walker.goToRoom(goal);
    const order = walker.orders;
    if (!(await going)) return false;
    let place = await this.ask();
    while (place?.OnItsWay && walker.orders === order) {
      await new Promise((resolve) => setTimeout(resolve, ASK_ON_THE_WAY_MS));
      place = await this.ask();
    }
    if (!place || walker.orders !== order) return false;
    // A room's refusal has been told at its threshold.
    if (place.StoppedBy && !this.wasRefused) game.report(place.StoppedBy);
    return !place.StoppedBy;
  }

  private cross({ Kind, Text }: ThresholdMessage): void {
    this.wasRefused ||= Kind === "refused";
    if (Text) this.game.noticed.emit(Text, Kind === "refused" ? "refusal" : "news");
    if (Kind !== "refused") void this.ask();
  }

  /** One question is out at a time, and all who ask meanwhile share the next. */
  private ask(): Promise<PlaceSnapshot | null> {
    this.next ??= this.last.then(async () => {
      this.next = null;
      const answer = await this.game.connection.act({ action: "describe_place" }).catch(() => null);
      const place = answer?.Place ?? null;
      if (place) this.place.value = place.Room === null ? null : place;
      return place;
    });
    this.last = this.next;
    return this.next;
  }
}
