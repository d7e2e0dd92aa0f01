import { useEffect, useState } from "preact/hooks";
import type { Game } from "../game";
import { useEmitter } from "./kit";

const MOST_SHOWN = 3;
const LEAST_MS = 4000;
const MS_A_LETTER = 50;

interface Notice {
  readonly words: string;
  readonly kind: string;
}

export function Toasts({ game }: { game: Game }) {
  const [notices, setNotices] = useState<readonly Notice[]>([]);
  // A repeat takes the place of the one that is showing, and so only stays longer.
  useEmitter(game.noticed, (words, kind) =>
    setNotices((now) => [...now.filter((each) => each.words !== words), { words, kind }].slice(-MOST_SHOWN)),
  );
  const drop = (notice: Notice) => setNotices((now) => now.filter((each) => each !== notice));
  return (
    <div class="stack toasts" role="log" aria-label="Notices">
      {notices.map((notice) => (
        <Toast key={notice.words} notice={notice} onEnd={() => drop(notice)} />
      ))}
    </div>
  );
}

function Toast({ notice, onEnd }: { notice: Notice; onEnd(): void }) {
  useEffect(() => {
    const timer = setTimeout(onEnd, LEAST_MS + notice.words.length * MS_A_LETTER);
    return () => clearTimeout(timer);
  }, [notice]);
  return <p class={`toast toast-${notice.kind}`}>{notice.words}</p>;
}
