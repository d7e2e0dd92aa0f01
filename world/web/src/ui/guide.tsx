/** The controls guide. It keeps the keyboard from the world, which others share and so carries on. */
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Game } from "../game";
import { CONTROLS_GUIDE, type GuideSection } from "../play/guide";
import { isTouch } from "./kit";

const PANEL_KEYS: GuideSection = {
  title: "Panels",
  rows: [
    ["Enter", "Chat"],
    ["B", "Build"],
    ["G", "Your goods"],
    ["L", "Land and access"],
    ["P", "Players and agents"],
    ["C", "Your account and its token"],
    ["M", "Show or hide the map"],
    ["R, Shift R", "Turn what you are placing"],
    ["Shift click", "Place it, and keep another in hand"],
    ["Tab, Shift Tab", "Move among a panel's buttons"],
    ["Escape", "Cancel, close a panel, or open this guide"],
  ],
};
const SECTIONS = [...CONTROLS_GUIDE, PANEL_KEYS];

function titleInUse(game: Game): string {
  if (isTouch()) return "Touch";
  if (game.body?.Components.riding) return "Riding";
  if (game.selected.value) return "Things";
  if (game.tool.value || document.querySelector(".panel")) return "Panels";
  return game.body ? "Walking" : "Looking";
}

export function Guide({ game, onClose }: { game: Game; onClose(): void }) {
  const [dialog, id] = [useRef<HTMLDialogElement>(null), useId()];
  const [shown, setShown] = useState(() =>
    Math.max(
      SECTIONS.findIndex(({ title }) => title === titleInUse(game)),
      0,
    ),
  );
  useLayoutEffect(() => dialog.current?.showModal(), []);
  useLayoutEffect(() => document.getElementById(`${id}-${shown}`)?.focus(), [shown]);
  const moveAmongTabs = (event: KeyboardEvent) => {
    const moves: Record<string, number> = {
      ArrowLeft: shown - 1,
      ArrowUp: shown - 1,
      ArrowRight: shown + 1,
      ArrowDown: shown + 1,
      Home: 0,
      End: -1,
    };
    const to = moves[event.key];
    if (to === undefined) return;
    event.preventDefault();
    setShown((to + SECTIONS.length) % SECTIONS.length);
  };
  return (
    <dialog
      ref={dialog}
      class="card guide"
      aria-labelledby={id}
      onClose={onClose}
      onKeyDown={(event) => event.stopPropagation()}
    >
      <header class="row">
        <h2 id={id} class="grow">
          Controls
        </h2>
        <button
          type="button"
          class="quiet"
          aria-label="Close Controls"
          onClick={() => dialog.current?.close()}
        >
          ✕
        </button>
      </header>
      <div class="row" role="tablist" aria-label="Categories" onKeyDown={moveAmongTabs}>
        {SECTIONS.map(({ title }, index) => (
          <button
            key={title}
            id={`${id}-${index}`}
            type="button"
            role="tab"
            class="quiet"
            aria-selected={index === shown}
            aria-controls={`${id}-keys`}
            tabIndex={index === shown ? 0 : -1}
            onClick={() => setShown(index)}
          >
            {title}
          </button>
        ))}
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
      <div id={`${id}-keys`} role="tabpanel" aria-labelledby={`${id}-${shown}`} tabIndex={0}>
        <dl>
          {SECTIONS[shown]?.rows.map(([keys, effect]) => (
            <div key={keys}>
              <dt>
                <kbd>{keys}</kbd>
              </dt>
              <dd>{effect}</dd>
            </div>
          ))}
        </dl>
      </div>
      <footer class="pair faint">
        <span>The world carries on meanwhile.</span>
        <span>
          <a href="designs" target="_blank" rel="noopener">
            Designs
          </a>{" "}
          ·{" "}
          <a href="about" target="_blank" rel="noopener">
            About this server
          </a>
        </span>
      </footer>
    </dialog>
  );
}
