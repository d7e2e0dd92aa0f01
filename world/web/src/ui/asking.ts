/** Keeping a panel's copy of something that the server only tells when it is asked. */
import { useEffect, useRef, useState } from "preact/hooks";
import type { Game } from "../game";
import { Refused } from "../wire/connection";
import { useEmitter, useLatest, wordsOf } from "./kit";

// Nothing announces a grant, a claim or an arrival, so an open panel looks again now and then.
const LOOK_AGAIN_MS = 4000;
const LEAST_GAP_MS = 200;

interface Answer<T> {
  readonly value?: T;
  readonly refusal?: string;
}

/** Asks on opening, on each new socket, after each of the player's actions, and whenever `changes` do. */
export function useAnswer<T>(game: Game, ask: () => Promise<T>, changes: unknown[] = []): Answer<T> {
  const [answer, setAnswer] = useState<Answer<T>>({});
  const [latest, state] = [useLatest(ask), useRef({ isAsking: false, isWanted: false }).current];
  const refresh = async () => {
    state.isWanted = true;
    if (state.isAsking) return;
    state.isAsking = true;
    while (state.isWanted && game.session.status.peek() === "online") {
      state.isWanted = false;
      try {
        setAnswer({ value: await latest.current() });
      } catch (error) {
        if (error instanceof Refused) setAnswer({ refusal: error.message });
      }
      await new Promise((resolve) => setTimeout(resolve, LEAST_GAP_MS));
    }
    state.isAsking = false;
  };
  useEmitter(game.session.ready, refresh);
  useEmitter(game.acted, refresh);
  useEffect(() => void refresh(), [game.session.owner.value, game.session.bodyId.value, ...changes]);
  useEvery(LOOK_AGAIN_MS, refresh);
  return answer;
}

/** Null stops it. */
export function useEvery(ms: number | null, act: () => void): void {
  const latest = useLatest(act);
  useEffect(() => {
    if (ms === null) return;
    const timer = setInterval(() => latest.current(), ms);
    return () => clearInterval(timer);
  }, [ms]);
}

/** For a form that shows its refusal in place. `run` does nothing while an earlier one is under way. */
export function useAttempt(): { refusal: string; run(work: () => Promise<unknown>): Promise<void> } {
  const [[refusal, setRefusal], isBusy] = [useState(""), useRef(false)];
  const run = async (work: () => Promise<unknown>) => {
    if (isBusy.current) return;
    isBusy.current = true;
    setRefusal("");
    await work().catch((error) => setRefusal(wordsOf(error)));
    isBusy.current = false;
  };
  return { refusal, run };
}
