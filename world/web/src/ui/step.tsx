import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useAttempt } from "./asking";
import { Refusal } from "./fields";
import { isTouch } from "./kit";

interface StepProps {
  /** On the button that carries it out. */
  verb: string;
  isGrave?: boolean;
  /** The form stays, with the reason, if this throws. */
  onSubmit(): Promise<unknown>;
  onClose(): void;
  children?: ComponentChildren;
}

/** A small form that opens inside a panel. With no field to fill in, the keyboard starts on Cancel. */
export function Step({ verb, isGrave, onSubmit, onClose, children }: StepProps) {
  const [form, { refusal, run }] = [useRef<HTMLFormElement>(null), useAttempt()];
  useLayoutEffect(() => {
    const [opener, element] = [document.activeElement, form.current];
    // A phone's keyboard would hide the rest of the form, and the world.
    const first = isTouch() ? "[type=button]" : "input, select, textarea, [type=button]";
    element?.querySelector<HTMLElement>(first)?.focus();
    element?.scrollIntoView({ block: "nearest" });
    return () => {
      if (opener instanceof HTMLElement && element?.contains(document.activeElement)) opener.focus();
    };
  }, []);
  return (
    <form
      ref={form}
      class="well stack"
      aria-label={verb}
      onSubmit={(event) => {
        event.preventDefault();
        void run(() => onSubmit().then(onClose));
      }}
      onKeyDown={(event) => {
        if (event.key !== "Escape") return;
        event.preventDefault();
        onClose();
      }}
    >
      {children}
      <Refusal words={refusal} />
      <div class="row">
        <button type="submit" class={isGrave ? "danger" : "primary"}>
          {verb}
        </button>
        <button type="button" onClick={onClose}>
          Cancel
        </button>
      </div>
    </form>
  );
}
