/** The server's buttons for a thing or a piece of ground. */
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Game } from "../game";
import type { Action, AffordanceAudience, EntityAffordance, Item } from "../wire/generated";
import { Fields } from "./fields";
import { actionFor, startingValues } from "./needs";
import { Step } from "./step";

const ASKS_FIRST = new Set(["demolish_entity", "release_land"]);
// Nothing in the world changes until the other person answers.
const IS_A_QUESTION = new Set(["request_access", "offer_items"]);

interface AffordancesProps {
  game: Game;
  offered: readonly EntityAffordance[];
  stacks?: readonly Item[];
  /** Sends the action of a button that needs nothing more. */
  press?(action: Action): void;
  /** The client's own buttons, to go beside the server's. */
  extras?: Partial<Record<AffordanceAudience, ComponentChildren>>;
}

export function Affordances({ game, offered, stacks, press, extras = {} }: AffordancesProps) {
  // A copy, so that what is confirmed is what was read, even if the thing changes meanwhile.
  const [open, setOpen] = useState<EntityAffordance | null>(null);
  const button = (each: EntityAffordance) => {
    const hasStep = each.Needs.length > 0 || ASKS_FIRST.has(each.Action);
    const onClick = () => {
      if (hasStep) setOpen(open?.Id === each.Id ? null : each);
      else (press ?? ((action) => game.attempt(action)))(actionFor(each, {}));
    };
    return (
      <button
        key={each.Id}
        type="button"
        class={each.Action === "use_entity" ? "primary" : undefined}
        title={each.Hint}
        aria-expanded={hasStep ? open?.Id === each.Id : undefined}
        onClick={onClick}
      >
        {each.Label}
      </button>
    );
  };
  const group = (audience: AffordanceAudience) => {
    const own = offered.filter((each) => each.Audience === audience);
    if (own.length === 0 && !extras[audience]) return null;
    return (
      <div class="stack">
        {audience === "Building" && <h3>Building</h3>}
        <div class="row">
          {own.map(button)}
          {extras[audience]}
        </div>
        {open?.Audience === audience && (
          <Details key={open.Id} game={game} button={open} stacks={stacks} onClose={() => setOpen(null)} />
        )}
      </div>
    );
  };
  return (
    <>
      {group("Visiting")}
      {group("Building")}
    </>
  );
}

interface DetailsProps {
  game: Game;
  button: EntityAffordance;
  stacks?: readonly Item[];
  onClose(): void;
}

function Details({ game, button, stacks, onClose }: DetailsProps) {
  const [values, setValues] = useState(() => startingValues(button.Needs));
  const isGrave = ASKS_FIRST.has(button.Action);
  const send = async () => {
    const result = await game.perform(actionFor(button, values));
    if (IS_A_QUESTION.has(button.Action) && !result.Prompt)
      game.noticed.emit("Its owner has been asked.", "news");
  };
  return (
    <Step
      verb={isGrave ? `Yes, ${button.Label.toLowerCase()}` : button.Label}
      isGrave={isGrave}
      onSubmit={send}
      onClose={onClose}
    >
      <p>
        {button.Hint}
        {isGrave && " Are you sure?"}
      </p>
      <Fields needs={button.Needs} values={values} onChange={setValues} stacks={stacks} />
    </Step>
  );
}
