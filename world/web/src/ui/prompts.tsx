/** Questions from machines and from other people, one at a time. */
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Client } from "../client";
import type { Action, PromptSnapshot } from "../wire/generated";
import { useAttempt, useEvery } from "./asking";
import { Fields, Refusal } from "./fields";
import { useEmitter, useRedraw } from "./kit";
import { startingValues } from "./needs";
import { asListed, type Queue, timeLeft, type Waiting, withPrompt } from "./prompt-queue";

const CHECK_EVERY_MS = 4000;
// So that a click that was meant for the world, or for the question before, accepts nothing.
const UNINVITED_PAUSE_MS = 600;

export function Prompts({ client }: { client: Client }) {
  const { connection, session, acted } = client.game;
  const [[queue, setQueue], [isFolded, setFolded], redraw] = [
    useState<Queue>([]),
    useState(false),
    useRedraw(),
  ];
  const check = () => {
    if (session.player.value && session.status.value === "online")
      connection.ask({ type: "prompt_list_request" }, "prompt_list").catch(() => {});
  };
  const add = (prompt: PromptSnapshot, isInvited: boolean) => {
    setQueue((now) => withPrompt(now, prompt, session.clock.now(), isInvited));
    if (isInvited || queue.length === 0) setFolded(false);
    check();
  };
  useEmitter(connection.received, (message) => {
    if (message.type === "prompt") add(message.Prompt, false);
    if (message.type === "prompt_list")
      setQueue((now) => asListed(now, message.Prompts, session.clock.now()));
  });
  useEmitter(acted, (action, result) => {
    if (action.action === "answer_prompt")
      setQueue((now) => now.filter((each) => each.prompt.Id !== action.Prompt));
    if (result.Prompt) add(result.Prompt, true);
  });
  useEmitter(session.ready, check);
  const open = session.player.value ? queue.filter((each) => each.expiresAtTicks > session.clock.now()) : [];
  useEvery(open.length > 0 ? CHECK_EVERY_MS : null, check);
  useEvery(open.length > 0 ? 500 : null, redraw);

  const [first] = open;
  const skip = () =>
    setQueue([...open.slice(1), ...open.slice(0, 1)].map((each) => ({ ...each, isInvited: false })));
  return (
    <>
      <p class="unseen" role="status">
        {first && !first.isInvited && `A question from ${first.prompt.FromName} is waiting.`}
      </p>
      {first && isFolded && (
        <button type="button" class="primary" onClick={() => setFolded(false)}>
          {open.length === 1 ? "A question is" : `${open.length} questions are`} waiting
        </button>
      )}
      {first && !isFolded && (
        <Question
          key={first.prompt.Id}
          client={client}
          waiting={first}
          others={open.length - 1}
          onSkip={skip}
          onFold={() => setFolded(true)}
        />
      )}
    </>
  );
}

interface QuestionProps {
  client: Client;
  waiting: Waiting;
  others: number;
  onSkip(): void;
  onFold(): void;
}

function Question({ client: { game, view }, waiting, others, onSkip, onFold }: QuestionProps) {
  const { prompt, isInvited } = waiting;
  const [card, { refusal, run }] = [useRef<HTMLFormElement>(null), useAttempt()];
  const [values, setValues] = useState(() => startingValues(prompt.Needs));
  const [hasBeenSeen, setSeen] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setSeen(true), UNINVITED_PAUSE_MS);
    return () => clearTimeout(timer);
  }, []);
  useLayoutEffect(() => {
    const [element, opener] = [card.current, document.activeElement];
    if (isInvited) element?.focus();
    return () => {
      if (!element?.contains(document.activeElement)) return;
      (isInvited && opener instanceof HTMLElement && opener.isConnected ? opener : view.stage.canvas).focus();
    };
  }, [isInvited]);
  const answer = (Option: string) =>
    run(async () => {
      const given = Object.entries(values).filter(
        ([name, value]) =>
          value !== "" || prompt.Needs.some((field) => field.Name === name && field.Kind === "Text"),
      );
      const action: Action = {
        action: "answer_prompt",
        Prompt: prompt.Id,
        Option,
        Values: Object.fromEntries(given),
      };
      await game.perform(action);
    });
  return (
    <form
      ref={card}
      class="card prompt stack"
      aria-label={`Question from ${prompt.FromName}`}
      tabIndex={-1}
      onSubmit={(event) => event.preventDefault()}
      onKeyDown={(event) => {
        if (event.key !== "Escape") return;
        event.preventDefault();
        onFold();
      }}
    >
      <p class="pair faint">
        <span>
          <bdi>{prompt.FromName}</bdi> asks
        </span>
        <span role="timer">{timeLeft(waiting, game.session.clock.now())} left</span>
      </p>
      <p class="question">{prompt.Question}</p>
      <Fields needs={prompt.Needs} values={values} onChange={setValues} />
      <Refusal words={refusal} />
      <div class="row">
        {prompt.Options.map(({ Name, Label }, index) => (
          <button
            key={Name}
            type={index === 0 ? "submit" : "button"}
            disabled={!isInvited && !hasBeenSeen}
            onClick={() => answer(Name)}
          >
            {Label}
          </button>
        ))}
        <span class="grow" />
        {others > 0 && (
          <button type="button" class="quiet faint" onClick={onSkip}>
            Next ({others} more)
          </button>
        )}
        <button type="button" class="quiet faint" onClick={onFold}>
          Later
        </button>
      </div>
    </form>
  );
}
