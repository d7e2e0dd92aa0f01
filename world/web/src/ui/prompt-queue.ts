/** The questions that wait for this account, in the order in which they are shown. */
import { TICKS_PER_SECOND } from "../model/motion";
import type { PromptSnapshot } from "../wire/generated";

export interface Waiting {
  readonly prompt: PromptSnapshot;
  readonly expiresAtTicks: number;
  /** It is the reply to something that the player has just done. */
  readonly isInvited: boolean;
}

export type Queue = readonly Waiting[];

/** One that was invited goes first. Any other leaves those ahead of it where they are. */
export function withPrompt(queue: Queue, prompt: PromptSnapshot, ticks: number, isInvited: boolean): Queue {
  const waiting = { prompt, expiresAtTicks: ticks + prompt.SecondsLeft * TICKS_PER_SECOND, isInvited };
  const others = queue.filter((each) => each.prompt.Id !== prompt.Id);
  if (isInvited) return [waiting, ...others];
  if (others.length === queue.length) return [...queue, waiting];
  return queue.map((each) =>
    each.prompt.Id === prompt.Id ? { ...waiting, isInvited: each.isInvited } : each,
  );
}

/** The server's list is the only word of a question that was withdrawn, or answered in another window. */
export function asListed(queue: Queue, listed: readonly PromptSnapshot[], ticks: number): Queue {
  const kept: Queue = queue.filter((each) => listed.some((prompt) => prompt.Id === each.prompt.Id));
  return listed.reduce((sofar, prompt) => withPrompt(sofar, prompt, ticks, false), kept);
}

export function timeLeft({ expiresAtTicks }: Waiting, ticks: number): string {
  const seconds = Math.max(0, Math.ceil((expiresAtTicks - ticks) / TICKS_PER_SECOND));
  if (seconds >= 2 * 86_400) return `${Math.round(seconds / 86_400)} days`;
  if (seconds >= 2 * 3600) return `${Math.round(seconds / 3600)} hours`;
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}
