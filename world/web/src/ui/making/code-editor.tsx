import type { RefObject } from "preact";
import { useId, useMemo, useRef } from "preact/hooks";
import { type Edit, newLine, shifted, spanOfLine } from "./indentation";

interface CodeEditorProps {
  label: string;
  text: string;
  onInput(text: string): void;
  area?: RefObject<HTMLTextAreaElement | null>;
}

export function CodeEditor({ label, text, onInput, area }: CodeEditorProps) {
  const [gutter, isLeaving, hintId] = [useRef<HTMLPreElement>(null), useRef(false), useId()];
  const lines = text.split("\n").length;
  const numbers = useMemo(() => Array.from({ length: lines }, (_, index) => index + 1).join("\n"), [lines]);

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Shift" || event.isComposing) return;
    const field = event.currentTarget as HTMLTextAreaElement;
    const { value, selectionStart: from, selectionEnd: to } = field;
    const wasLeaving = isLeaving.current;
    isLeaving.current = event.key === "Escape";
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Enter") apply(field, newLine(value, from, to));
    else if (event.key === "Tab" && !wasLeaving) {
      const edit = shifted(value, from, to, event.shiftKey);
      apply(field, edit);
      if (from !== to) field.selectionStart = edit.from;
    } else if (event.key !== "Escape" || wasLeaving) return;
    event.preventDefault();
  };

  return (
    <div class="code-editor">
      <div class="code-sheet">
        <pre ref={gutter} aria-hidden="true">
          {numbers}
        </pre>
        <textarea
          ref={area}
          aria-label={label}
          aria-describedby={hintId}
          value={text}
          wrap="off"
          spellcheck={false}
          autocapitalize="off"
          autocomplete="off"
          onInput={(event) => onInput(event.currentTarget.value)}
          onKeyDown={onKeyDown}
          onScroll={(event) => gutter.current?.scrollTo(0, event.currentTarget.scrollTop)}
        />
      </div>
      <p id={hintId} class="faint for-mouse">
        Tab indents. To leave by keyboard, press Escape and then Tab.
      </p>
    </div>
  );
}

export function goToLine(field: HTMLTextAreaElement, line: number): void {
  field.focus();
  field.setSelectionRange(...spanOfLine(field.value, line));
  const lineHeight = Number.parseFloat(getComputedStyle(field).lineHeight);
  field.scrollTo(0, line * lineHeight - field.clientHeight / 2);
}

function apply(field: HTMLTextAreaElement, { from, to, text }: Edit): void {
  if (field.value.slice(from, to) === text) return;
  field.setSelectionRange(from, to);
  // It is deprecated, but nothing else joins the browser's own undo.
  if (document.execCommand("insertText", false, text)) return;
  field.setRangeText(text, from, to, "end");
  field.dispatchEvent(new Event("input"));
}
