import type { Accepted, Rejected } from "./routes";

interface ReviewProps {
  /** Null while it is being checked. */
  verdict: Accepted | Rejected | null;
  isFailing: boolean;
  onChoose(parts: readonly string[]): void;
}

const MOST_PROBLEMS = 50;

export function Review({ verdict, isFailing, onChoose }: ReviewProps) {
  const remark = (kind: string, heading: string, words: string, parts: readonly string[]) => (
    <li>
      <button type="button" class={`remark ${kind}`} onClick={() => onChoose(parts)}>
        <strong>{heading}</strong> {words}
      </button>
    </li>
  );
  return (
    <section class="stack review" aria-label="Review">
      <p role="status">
        {verdict
          ? summary(verdict)
          : isFailing
            ? "The server is not answering. Your work is kept."
            : "Checking…"}
      </p>
      <ul class="stack">
        {verdict?.valid === false &&
          verdict.problems
            .slice(0, MOST_PROBLEMS)
            .map((words) => remark("fault", "Problem", words, quotedIn(words)))}
        {verdict?.valid && [
          ...verdict.findings.map(({ severity, words, parts }) =>
            remark(severity, severity === "fault" ? "Fault" : "Note", words, parts),
          ),
          ...verdict.floors.map(({ height, area, reachable, words, parts }) =>
            remark(reachable ? "floor" : "note", `Floor at ${height} m, ${area} m²`, words, parts),
          ),
        ]}
      </ul>
    </section>
  );
}

function summary(verdict: Accepted | Rejected): string {
  if (!verdict.valid) return `${counted(verdict.problems.length, "problem")} to mend before it can be saved.`;
  const faults = verdict.findings.filter((finding) => finding.severity === "fault").length;
  return faults > 0 ? `${counted(faults, "fault")}, though it can be saved.` : "No faults found.";
}

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** A problem has only its words, in which a part's name is quoted. */
const quotedIn = (words: string): string[] =>
  [...words.matchAll(/'(\w+)'/g)].map(([, name]) => name as string);
