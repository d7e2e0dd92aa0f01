import { useRef, useState } from "preact/hooks";
import type { Client } from "../client";
import type { Game } from "../game";
import { Step } from "./step";

export function Account({ client: { game } }: { client: Client }) {
  const { session } = game;
  const [world, body, [isLeaving, setLeaving]] = [
    session.bootstrap.value,
    session.bodyId.value,
    useState(false),
  ];
  if (!world?.Player) return <p>You are watching, without an account.</p>;
  const goHome = (Entity: string) =>
    game.attempt({ action: "teleport_entity", Entity, Destination: world.SpawnPosition });
  return (
    <>
      <p>
        You are <b>{world.Player.LoginName}</b>.
      </p>
      <Token game={game} />
      <div class="row">
        {body ? (
          <button type="button" onClick={() => goHome(body)}>
            Go to the spawn
          </button>
        ) : (
          <NewBody game={game} />
        )}
        <button type="button" aria-expanded={isLeaving} onClick={() => setLeaving(!isLeaving)}>
          Sign out
        </button>
      </div>
      {isLeaving && (
        <Step
          verb="Forget my token"
          isGrave
          onSubmit={async () => session.leave()}
          onClose={() => setLeaving(false)}
        >
          <p>Without a copy of the token, only this world's operator can give you this name back.</p>
        </Step>
      )}
    </>
  );
}

export function NewBody({ game }: { game: Game }) {
  const take = () => game.session.takeBody().catch((error) => game.report(error));
  return (
    <button type="button" class="primary" onClick={take}>
      Take a new body
    </button>
  );
}

function Token({ game }: { game: Game }) {
  const [[isShown, setShown], field, token] = [
    useState(false),
    useRef<HTMLInputElement>(null),
    game.session.token ?? "",
  ];
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(token);
      game.noticed.emit("The token is copied.", "news");
    } catch {
      // A page on plain HTTP has no clipboard.
      setShown(true);
      setTimeout(() => field.current?.select());
      game.noticed.emit("The token is selected, for you to copy.", "news");
    }
  };
  return (
    <>
      <div class="row ends">
        <label class="field grow">
          <span>Token</span>
          <input
            ref={field}
            readOnly
            value={isShown ? token : "•".repeat(16)}
            onFocus={() => isShown && field.current?.select()}
          />
        </label>
        <button type="button" onClick={() => setShown(!isShown)}>
          {isShown ? "Hide" : "Show"}
        </button>
        <button type="button" onClick={copy}>
          Copy
        </button>
      </div>
      <p class="faint">It is your way back in, here or in another browser. Anybody who has it is you.</p>
    </>
  );
}
