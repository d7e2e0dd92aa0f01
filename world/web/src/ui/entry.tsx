/** The card that turns a spectator into a player. */
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Client } from "../client";
import { fetchRegistration, type Registration } from "../wire/gate";
import { useAttempt } from "./asking";
import { Refusal } from "./fields";
import { isTouch } from "./kit";

const NO_NEW_NAMES = {
  open: null,
  invite: "New names are by invitation. Ask this world's operator for a link.",
  closed: "Registration is closed. Ask this world's operator for a token.",
};

export function Entry({ client: { game, view }, onClose }: { client: Client; onClose(): void }) {
  const { invitation, whySignedOut } = game.session;
  const [registration, setRegistration] = useState<Registration>("open");
  useEffect(() => void fetchRegistration().then(setRegistration), []);
  const [[prefersToken, setPrefersToken], [text, setText]] = [useState<boolean | null>(null), useState("")];
  const isInvited = registration === "invite" && invitation.code.value !== null;
  const obstacle = isInvited ? null : NO_NEW_NAMES[registration];
  const hasToken = obstacle !== null || (prefersToken ?? (whySignedOut.value !== null && !isInvited));
  // A token must never be sent as a name, which everybody would see.
  useLayoutEffect(() => setText(""), [hasToken]);
  const [input, { refusal, run }] = [useRef<HTMLInputElement>(null), useAttempt()];
  const enter = async () => {
    try {
      await game.session.enter(hasToken ? { Token: text.trim() } : { LoginName: text.trim() });
    } catch (error) {
      // Once signed in this card has gone, so a body that was refused is reported elsewhere.
      if (!game.session.player.value) throw error;
      game.report(error);
    }
    view.stage.canvas.focus();
    if (!hasToken)
      game.noticed.emit(
        isTouch() ? "Tap the ground to walk." : "Click to walk. Escape lists the controls.",
        "news",
      );
  };
  const swap = () => {
    setPrefersToken(!hasToken);
    void run(async () => input.current?.focus());
  };
  return (
    <form
      class="card entry stack"
      aria-label="Enter the world"
      onSubmit={(event) => {
        event.preventDefault();
        void run(enter);
      }}
    >
      <h2>Welcome to {game.session.bootstrap.value?.PlanetName}</h2>
      <Refusal words={whySignedOut.value ? `You are signed out: ${whySignedOut.value}` : undefined} />
      {obstacle && <p class="faint">{obstacle}</p>}
      {isInvited && !hasToken && <p class="faint">You have an invitation.</p>}
      <div class="row ends">
        <label class="field grow">
          <span>{hasToken ? "Your token" : "Choose a name"}</span>
          <input
            ref={input}
            required
            pattern=".*\S.*"
            autoComplete="off"
            autoCapitalize="off"
            spellcheck={false}
            value={text}
            onInput={(event) => setText(event.currentTarget.value)}
          />
        </label>
        <button type="submit" class="primary">
          Enter
        </button>
      </div>
      <Refusal words={refusal} />
      <div class="pair">
        {!obstacle && (
          <button type="button" class="quiet faint" onClick={swap}>
            {hasToken ? "Choose a new name" : "I have a token"}
          </button>
        )}
        <button type="button" class="quiet faint" onClick={onClose}>
          Just watch
        </button>
      </div>
    </form>
  );
}
