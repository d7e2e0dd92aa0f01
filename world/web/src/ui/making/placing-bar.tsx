import { useLayoutEffect, useRef } from "preact/hooks";
import { isTyping } from "../kit";
import type { Placing } from "./placing";

export function PlacingBar({ placing }: { placing: Placing }) {
  const build = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    const turn = (event: KeyboardEvent) => {
      if (
        event.key.toLowerCase() !== "r" ||
        event.ctrlKey ||
        event.metaKey ||
        event.altKey ||
        isTyping(event)
      )
        return;
      event.preventDefault();
      placing.turn(event.shiftKey ? -1 : 1);
    };
    addEventListener("keydown", turn);
    // The panel that has just closed hands the keyboard back to its opener first.
    const focusing = setTimeout(() => build.current?.focus());
    return () => {
      removeEventListener("keydown", turn);
      clearTimeout(focusing);
    };
  }, [placing]);
  const obstacle = placing.obstacle.value;
  return (
    <section class="card making-bar stack" aria-label="Placing">
      <p role="status">
        <strong>{placing.design.Name}</strong>{" "}
        {obstacle ? (
          <span class="refusal">{obstacle}</span>
        ) : (
          <span class="faint">
            <span class="for-mouse">
              Click to build. <kbd>R</kbd> turns it.
            </span>
            <span class="for-touch">Tap where it should go.</span>
          </span>
        )}
      </p>
      <div class="row">
        <button type="button" aria-label="Turn left" title="Shift R" onClick={() => placing.turn(-1)}>
          ↺
        </button>
        <output aria-label="Bearing">{placing.bearingDeg.value}°</output>
        <button type="button" aria-label="Turn right" title="R" onClick={() => placing.turn(1)}>
          ↻
        </button>
        <button ref={build} type="button" class="primary" onClick={() => placing.build()}>
          Build here
        </button>
        <button type="button" onClick={() => placing.cancel()}>
          Cancel
        </button>
      </div>
    </section>
  );
}
