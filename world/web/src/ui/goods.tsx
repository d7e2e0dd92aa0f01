import type { Client } from "../client";
import type { Compartment, EntitySnapshot, InventoryComponent, Item } from "../wire/generated";
import { Affordances } from "./affordances";
import { useAnswer } from "./asking";
import { useEntity } from "./kit";
import { useNames } from "./names";

const SORTING = new Set(["split_items", "merge_items"]);

export function stacksOf(entity: EntitySnapshot | undefined): Item[] {
  const inventory = entity?.Components.inventory;
  return inventory ? [inventory, ...Object.values(inventory.Named)].flatMap((each) => each.Items) : [];
}

/** What the player's body holds. */
export function Goods({ client: { game } }: { client: Client }) {
  const body = useEntity(game, game.session.bodyId.value);
  const inventory = body?.Components.inventory;
  const { value: inspected } = useAnswer(
    game,
    async () => body && game.connection.act({ action: "inspect_entity", Entity: body.Id }),
    [JSON.stringify(inventory)],
  );
  if (!inventory)
    return (
      <p>{body ? "Your body has nowhere to keep goods." : "Goods are kept in a body, and you have none."}</p>
    );
  const offered = inspected?.Affordances?.filter((each) => SORTING.has(each.Action)) ?? [];
  return (
    <>
      <Inventory inventory={inventory} title="Carried" />
      <Affordances game={game} offered={offered} stacks={stacksOf(body)} />
      <p class="faint">
        Anybody can make something called “coin”, so judge goods by their issuer. To give or trade, select a
        person or a container.
      </p>
    </>
  );
}

export function Inventory({ inventory, title }: { inventory: InventoryComponent; title: string }) {
  return (
    <>
      <Stacks name={title} compartment={inventory} />
      {Object.entries(inventory.Named).map(([name, each]) => (
        <Stacks key={name} name={name} compartment={each} />
      ))}
    </>
  );
}

function Stacks({ name, compartment: { Items, Slots } }: { name: string; compartment: Compartment }) {
  const names = useNames();
  return (
    <div class="stack tight">
      <h3>
        {name} · {Items.length} of {Slots} slots
      </h3>
      <ul class="list" aria-label={name}>
        {Items.map((stack) => (
          <li key={stack.Id} class="pair">
            <span>
              {stack.Quantity} × {stack.Name}
            </span>{" "}
            <span class="faint">issued by {names.describe(stack.Issuer)}</span>
            {stack.Description && <span class="faint">{stack.Description}</span>}
          </li>
        ))}
      </ul>
    </div>
  );
}
