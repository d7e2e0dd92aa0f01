/** What a machine is doing: its processes, its log and its store. */
import { useLayoutEffect, useRef } from "preact/hooks";
import { type Machine, placeOfError } from "./machine";

const NEAR_THE_END_PX = 24;

export function Processes({ machine, goTo }: { machine: Machine; goTo(path: string, line: number): void }) {
  const all = machine.entity.value?.Components.computer?.Processes ?? [];
  // Each run leaves a stopped one behind, whose error is about a text that has since changed.
  const processes = all.filter(
    (each) =>
      each.State !== "Stopped" || each === all.findLast((other) => other.ScriptPath === each.ScriptPath),
  );
  return (
    <>
      <h3>Processes</h3>
      {processes.length === 0 && <p class="faint">Nothing is running.</p>}
      <ul class="list processes" aria-label="Processes">
        {processes.map(({ Pid: pid, ScriptPath: path, State: state, LastError: error }) => {
          const place = placeOfError(error ?? "");
          return (
            <li key={pid} class="stack">
              <div class="row">
                <code class="grow">
                  {pid} {path}
                </code>
                <span class={`badge ${state.toLowerCase()}`}>{state}</span>
                {state !== "Stopped" && (
                  <button type="button" aria-label={`Stop process ${pid}`} onClick={() => machine.stop(pid)}>
                    Stop
                  </button>
                )}
              </div>
              {place && machine.paths.includes(place.path) ? (
                <button
                  type="button"
                  class="remark fault"
                  title="Go to the line"
                  onClick={() => goTo(place.path, place.line)}
                >
                  {error}
                </button>
              ) : (
                error && <p class="remark fault">{error}</p>
              )}
            </li>
          );
        })}
      </ul>
    </>
  );
}

export function Log({ machine }: { machine: Machine }) {
  const lines = machine.snapshot.value?.Log ?? [];
  const [box, isFollowing] = [useRef<HTMLDivElement>(null), useRef(true)];
  useLayoutEffect(() => {
    if (isFollowing.current) box.current?.scrollTo(0, box.current.scrollHeight);
  }, [lines]);
  const noteScroll = ({ scrollHeight, scrollTop, clientHeight }: HTMLElement) => {
    isFollowing.current = scrollHeight - scrollTop - clientHeight < NEAR_THE_END_PX;
  };
  return (
    <>
      <h3>Log</h3>
      <div
        ref={box}
        role="log"
        aria-label="Log"
        class="well machine-log"
        onScroll={(event) => noteScroll(event.currentTarget)}
      >
        {lines.length === 0 && <span class="faint">Whatever it prints shows here.</span>}
        {lines.map((line) => (
          <p>
            <span class="faint" title="Process">
              {line.Pid}
            </span>{" "}
            {line.Text}
          </p>
        ))}
      </div>
    </>
  );
}

export function Store({ machine }: { machine: Machine }) {
  return (
    <>
      <h3>Store</h3>
      <section aria-label="Store" class="well machine-store">
        <pre>{spaced(machine.snapshot.value?.Store ?? "")}</pre>
      </section>
    </>
  );
}

/** Parsing it would round Lua's large integers. */
const spaced = (json: string): string =>
  json.replace(/("(?:[^"\\]|\\.)*")|[,:]/g, (mark, quoted) => quoted ?? `${mark} `);
