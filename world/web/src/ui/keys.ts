import { useLayoutEffect } from "preact/hooks";
import { isTyping, useLatest } from "./kit";

/** Each is under its `KeyboardEvent.key`, in lower case. Only Escape works from inside a field. */
export function useShortcuts(shortcuts: Readonly<Record<string, () => void>>): void {
  const latest = useLatest(shortcuts);
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const key = event.key?.toLowerCase();
      const act = latest.current[key];
      if (!act || event.defaultPrevented || event.repeat || event.isComposing) return;
      if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog:modal")) return;
      if (key !== "escape" && isTyping(event)) return;
      if (key === "enter" && (event.target as Element).matches("button, a, input, summary")) return;
      event.preventDefault();
      act();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
}
