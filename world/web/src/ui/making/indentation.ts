/** What Tab and Enter do to a text. */
export interface Edit {
  readonly from: number;
  readonly to: number;
  readonly text: string;
}

const INDENT = "  ";
const OPENS_BLOCK = /(\b(then|do|else|repeat)|\bfunction\b[^()]*\([^()]*\)|[{[(])\s*$/;

const lineStart = (text: string, at: number): number => text.slice(0, at).lastIndexOf("\n") + 1;

export function newLine(text: string, from: number, to: number): Edit {
  const before = text.slice(lineStart(text, from), from);
  const indent = before.slice(0, before.length - before.trimStart().length);
  const opens = OPENS_BLOCK.test(before) && !before.includes("--");
  return { from, to, text: `\n${indent}${opens ? INDENT : ""}` };
}

/** Of every line that the selection touches. With none, indenting is at the caret. */
export function shifted(text: string, from: number, to: number, isOutward: boolean): Edit {
  if (from === to && !isOutward) return { from, to, text: INDENT };
  const start = lineStart(text, from);
  const breakAfter = text.indexOf("\n", Math.max(from, to - 1));
  const end = breakAfter < 0 ? text.length : breakAfter;
  const lines = text.slice(start, end).split("\n");
  const moved = lines.map((line) => (isOutward ? line.replace(/^( {1,2}|\t)/, "") : line && INDENT + line));
  return { from: start, to: end, text: moved.join("\n") };
}

/** Where a line, counted from 1, starts and ends. Past the end, it is the last. */
export function spanOfLine(text: string, line: number): [number, number] {
  const lines = text.split("\n").slice(0, Math.max(line, 1));
  const end = lines.join("\n").length;
  return [end - (lines.at(-1)?.length ?? 0), end];
}
