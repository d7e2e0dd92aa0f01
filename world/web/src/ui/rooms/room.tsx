/** The room that the player is in: what it is called, what is in it, and the ways on. */
import { useEffect, useRef, useState } from "preact/hooks";
import type { Client } from "../../client";
import type { Game } from "../../game";
import { pickingUp, stackName } from "../../play/hotspots";
import type { PlaceSnapshot } from "../../wire/generated";
import { stacksOf } from "../goods";
import { useShortcuts } from "../keys";
import { useEmitter, useEntity, useRedraw } from "../kit";
import { Described, Features } from "./features";
import { FloorPlan } from "./floor-plan";
import "./rooms.css";

export function RoomCard({ client }: { client: Client }) {
  const { game, view, controls } = client;
  const [place, toggle] = [controls.whereabouts.place.value, useRef<HTMLButtonElement>(null)];
  const [isOpen, setIsOpen] = useState(
    () => matchMedia("(min-width: 900px) and (min-height: 500px)").matches,
  );
  const body = useRef<HTMLDivElement>(null);
  useEffect(() => body.current?.scrollTo(0, 0), [place?.Room]);
  useShortcuts({
    h() {
      if (!place) return;
      const isLeaving = isOpen && toggle.current?.closest("section")?.contains(document.activeElement);
      setIsOpen(!isLeaving);
      if (isLeaving) (document.activeElement as HTMLElement).blur();
      else toggle.current?.focus();
    },
  });
  if (!place || game.tool.value) return null;
  // After a click, Space is for jumping and must not press the same thing again.
  const giveKeysBack = ({ detail, target }: MouseEvent) => {
    if (detail === 0 || (target as Element).closest("select")) return;
    (document.activeElement as HTMLElement | null)?.blur();
    view.stage.canvas.focus();
  };
  return (
    <section class={isOpen ? "card room open" : "card room"} aria-label="Room" onClickCapture={giveKeysBack}>
      <header class="row">
        <h2 class="grow" aria-live="polite">
          {place.Title} <span class="faint">{place.BuildingName}</span>
        </h2>
        <button
          ref={toggle}
          type="button"
          class="quiet"
          title="The plan, and what is here (H)"
          aria-keyshortcuts="H"
          onClick={() => setIsOpen(!isOpen)}
        >
          {isOpen ? "Less" : "More"}
        </button>
      </header>
      <div ref={body} class="stack room-body">
        {place.Description && <p>{place.Description}</p>}
        {isOpen && <Contents client={client} place={place} />}
      </div>
    </section>
  );
}

function Contents({ client, place }: { client: Client; place: PlaceSnapshot }) {
  const [{ game, controls }, id, redraw] = [client, place.Building ?? "", useRedraw()];
  const [{ hotspots, whereabouts }, building] = [controls, useEntity(game, id)];
  useEmitter(game.designs.arrived, ({ Id }) => Id === building?.Components.visual?.Blueprint && redraw());
  const elsewhere = place.Rooms.filter(({ Building }) => Building !== id);
  return (
    <>
      {building && <FloorPlan client={client} building={building} />}
      <fieldset class="row" aria-label="Exits">
        {place.Exits.map(({ Building, Name, ToTitle, Bearing, Description }) => (
          <button
            key={Building + Name}
            type="button"
            title={Description ?? undefined}
            onClick={() => void whereabouts.go({ Building, Exit: Name })}
          >
            {ToTitle} <span class="faint">{Bearing}</span>
          </button>
        ))}
        {elsewhere.map(({ Building, Name, Title }) => (
          <button
            key={Building + Name}
            type="button"
            onClick={() => void whereabouts.go({ Building, Room: Name })}
          >
            {Title}
          </button>
        ))}
      </fieldset>
      {place.Lying.length > 0 && (
        <ul class="list" aria-label="Lying here">
          {place.Lying.map(({ Item }) => {
            const { label, action } = pickingUp(id, Item);
            return (
              <li key={Item.Id} class="row">
                <Described name={stackName(Item)} description={Item.Description} />
                <button type="button" aria-label={label} onClick={() => void hotspots.send(action)}>
                  Pick up
                </button>
              </li>
            );
          })}
        </ul>
      )}
      <Features
        features={place.Features}
        use={({ Name }) => void hotspots.send({ action: "use_entity", Entity: id, Feature: Name })}
      />
      <PuttingDown key={place.Room} game={game} place={place} />
    </>
  );
}

function PuttingDown({ game, place }: { game: Game; place: PlaceSnapshot }) {
  const stacks = stacksOf(useEntity(game, game.session.bodyId.value));
  if (stacks.length === 0 || place.Placements.length === 0) return null;
  const onSubmit = (event: SubmitEvent) => {
    event.preventDefault();
    const chosen = new FormData(event.currentTarget as HTMLFormElement);
    const [Item, Placement] = [chosen.get("Item") as string, chosen.get("Placement") as string | null];
    void game.attempt({ action: "put_down_item", Entity: place.Building, Item, Placement });
  };
  return (
    <form class="row" onSubmit={onSubmit}>
      <select name="Item" class="grow" aria-label="What to put down">
        {stacks.map((stack) => (
          <option key={stack.Id} value={stack.Id ?? stack.Name}>
            {stackName(stack)}
          </option>
        ))}
      </select>
      {place.Placements.length > 1 && (
        <select name="Placement" class="grow" aria-label="Where to put it">
          {place.Placements.map(({ Name, Title }) => (
            <option key={Name} value={Name}>
              {Title}
            </option>
          ))}
        </select>
      )}
      <button type="submit">Put down</button>
    </form>
  );
}
