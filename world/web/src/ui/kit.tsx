/** What every panel is made from. */
import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Game } from "../game";
import type { Emitter } from "../model/emitter";
import type { EntityId, EntitySnapshot } from "../wire/generated";

interface PanelProps {
  title: string;
  onClose(): void;
  /** For an editor. */
  wide?: boolean;
  class?: string;
  children?: ComponentChildren;
}

const openPanels = new Map<HTMLElement, { current(): void }>();

/** Closes the panel that holds the keyboard, or else the newest. False if none is open. */
export function closeTopPanel(): boolean {
  const panels = [...openPanels.keys()];
  const top = panels.find((panel) => panel.contains(document.activeElement)) ?? panels.at(-1);
  if (top) openPanels.get(top)?.current();
  return top !== undefined;
}

/** Escape closes it, unless a child has called `preventDefault` on the key. */
export function Panel({ title, onClose, wide, class: extra, children }: PanelProps) {
  const [region, close, titleId] = [useRef<HTMLElement>(null), useLatest(onClose), useId()];
  useLayoutEffect(() => {
    const [panel, opener] = [region.current as HTMLElement, document.activeElement];
    openPanels.set(panel, close);
    if (!panel.contains(opener)) panel.focus({ preventScroll: true });
    return () => {
      openPanels.delete(panel);
      const hasFocus = panel.contains(document.activeElement) || document.activeElement === document.body;
      if (hasFocus && opener instanceof HTMLElement) opener.focus({ preventScroll: true });
    };
  }, []);
  return (
    <section
      ref={region}
      class={["panel", wide && "wide", extra].filter(Boolean).join(" ")}
      aria-labelledby={titleId}
      tabIndex={-1}
    >
      <header class="panel-head">
        <h2 id={titleId} class="grow">
          {title}
        </h2>
        <button type="button" class="quiet" aria-label={`Close ${title}`} onClick={onClose}>
          ✕
        </button>
      </header>
      <div class="panel-body stack">{children}</div>
    </section>
  );
}

export function useLatest<T>(value: T): { current: T } {
  const latest = useRef(value);
  latest.current = value;
  return latest;
}

/** Listens for as long as the component is mounted, always with the newest `listener`. */
export function useEmitter<T extends unknown[]>(
  emitter: Emitter<T>,
  listener: NoInfer<(...values: T) => void>,
): void {
  const latest = useLatest(listener);
  useLayoutEffect(() => emitter.on((...values) => latest.current(...values)), [emitter]);
}

export function useRedraw(): () => void {
  const [, setCount] = useState(0);
  return () => setCount((count) => count + 1);
}

/** The thing as it is now, or undefined while it is out of sight. */
export function useEntity(game: Game, id: EntityId | null | undefined): EntitySnapshot | undefined {
  const redraw = useRedraw();
  useEmitter(game.mirror.entityChanged, (now, before) => {
    if ((now ?? before)?.Id === id) redraw();
  });
  return id ? game.mirror.entities.get(id) : undefined;
}

/** Whether a key is being typed into a field, and so is no shortcut. */
export function isTyping({ target }: KeyboardEvent): boolean {
  const fields = "textarea, select, input:not([type=checkbox], [type=radio]), [contenteditable]";
  return target instanceof Element && target.matches(fields);
}

export const isTouch = (): boolean => matchMedia("(pointer: coarse)").matches;

export const wordsOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
