/** A building's rooms and exits, a storey at a time. Choosing a room only asks the server to walk there. */
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Client } from "../../client";
import type { Game } from "../../game";
import { isTravelling } from "../../model/motion";
import { declared, labelOf, storeysOf, type Way } from "../../model/rooms";
import { bearingOf, inverse, rotate, subtract } from "../../model/space";
import type { EntitySnapshot, Room } from "../../wire/generated";
import { useEvery } from "../asking";
import { useEntity, useRedraw } from "../kit";
import { SHEET_WIDTH, Sheet } from "./sheet";

const FOLLOW_EVERY_MS = 150;

export function FloorPlan({ client, building }: { client: Client; building: EntitySnapshot }) {
  const { game, controls } = client;
  const rooms = declared(game.designs.of(building), "rooms");
  const storeys = useMemo(() => (rooms ? storeysOf(rooms) : []), [rooms]);
  const sheet = useMemo(() => new Sheet(storeys), [storeys]);
  const isHere = (room: Room) => controls.whereabouts.isIn(building.Id, room.Name);
  const ownLevel = storeys.findIndex((each) => each.rooms.some(isHere));
  const [chosen, setChosen] = useState<number | null>(null);
  useEffect(() => setChosen(null), [ownLevel, building.Id]);
  const level = chosen ?? Math.max(ownLevel, 0);
  const storey = storeys[level];
  if (!storey) return null;
  const northDegrees = (-bearingOf(game.transformOf(building).Rotation) * 180) / Math.PI;
  return (
    <fieldset class="floor-plan" aria-label="Floor plan">
      <svg viewBox={`0 0 ${SHEET_WIDTH} ${sheet.height}`} role="none">
        {storey.rooms.map((room) => (
          <RoomShape
            key={room.Name}
            sheet={sheet}
            room={room}
            isHere={isHere(room)}
            choose={() => void controls.whereabouts.go({ Building: building.Id, Room: room.Name })}
          />
        ))}
        {storey.ways.map((way) => (
          <WayMark key={way.exit.Name} sheet={sheet} way={way} />
        ))}
        {level === ownLevel && <You game={game} building={building} sheet={sheet} />}
      </svg>
      <div class="row">
        {storeys.length > 1 && <span class="faint">Storey</span>}
        {storeys.length > 1 &&
          storeys.map((_, index) => (
            <button
              type="button"
              aria-label={`Storey ${index + 1}`}
              aria-pressed={index === level}
              onClick={() => setChosen(index)}
            >
              {index + 1}
            </button>
          ))}
        <span class="faint north" aria-hidden="true">
          N <span style={{ rotate: `${northDegrees}deg` }}>↑</span>
        </span>
      </div>
    </fieldset>
  );
}

interface RoomShapeProps {
  sheet: Sheet;
  room: Room;
  isHere: boolean;
  choose(): void;
}

function RoomShape({ sheet, room, isHere, choose }: RoomShapeProps) {
  const { at, text } = sheet.label(room, labelOf(room));
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    if (!event.repeat) choose();
  };
  return (
    // biome-ignore lint/a11y/useSemanticElements: SVG has no button.
    <g
      role="button"
      tabindex={0}
      class={room.Condition ? "restricted" : undefined}
      aria-label={`Go to ${labelOf(room)}`}
      aria-current={isHere ? "location" : undefined}
      onClick={choose}
      onKeyDown={onKeyDown}
    >
      <title>{labelOf(room)}</title>
      <polygon points={room.Outline.map((corner) => sheet.at(corner)).join(" ")} />
      <text x={at[0]} y={at[1]}>
        {text}
      </text>
    </g>
  );
}

function WayMark({ sheet, way: { exit, room, climb } }: { sheet: Sheet; way: Way }) {
  const [x, y] = sheet.at(exit.Position);
  const across = `M${-sheet.perMetre / 2} 0h${sheet.perMetre}`;
  return (
    <g class="way" transform={`translate(${x} ${y})`}>
      {climb === 0 ? (
        <g transform={`rotate(${sheet.wallDegrees(room, exit.Position)})`}>
          <path class="gap" d={across} />
          {exit.Door && <path class="door" d={across} />}
        </g>
      ) : (
        <path d={climb > 0 ? "M-5 4h10l-5-9z" : "M-5-4h10l-5 9z"} />
      )}
      {exit.Map.Label && (
        <text
          y={y < sheet.height / 2 ? -8 : 9}
          text-anchor={["start", "middle", "end"][Math.floor((3 * x) / SHEET_WIDTH)]}
        >
          {exit.Map.Label}
        </text>
      )}
    </g>
  );
}

function You({ game, building, sheet }: { game: Game; building: EntitySnapshot; sheet: Sheet }) {
  const body = useEntity(game, game.session.bodyId.value);
  useEvery(body && isTravelling(body.Components) ? FOLLOW_EVERY_MS : null, useRedraw());
  if (!body) return null;
  const { Position, Rotation } = game.transformOf(building);
  const [x, y] = sheet.at(rotate(inverse(Rotation), subtract(game.transformOf(body).Position, Position)));
  return <circle cx={x} cy={y} r={4} />;
}
