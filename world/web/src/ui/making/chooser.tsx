import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { BlueprintSummary } from "../../wire/generated";
import { Panel } from "../kit";
import { ConfirmButton } from "./confirm-button";
import { Picture } from "./picture";
import { pageOf, pictureOf } from "./routes";
import { SHELVES, type Shelf, shelfOf, shelve } from "./shelves";
import { asText, read } from "./words";
import type { Workbench } from "./workbench";
import "./chooser.css";

const DESIGNS_A_PAGE = 18;

export function Chooser({ bench, onClose }: { bench: Workbench; onClose(): void }) {
  const { game } = bench.client;
  const [{ search, shelf, page }, setView] = useState({ search: "", shelf: null as Shelf | null, page: 0 });
  const [status, owner, listed] = [
    game.session.status.value,
    game.session.owner.value,
    bench.catalogue.listed.value,
  ];
  useEffect(() => {
    if (status === "online") bench.catalogue.refresh().catch((error) => game.report(error));
  }, [status]);
  const grid = useRef<HTMLUListElement>(null);
  useEffect(() => grid.current?.scrollTo(0, 0), [search, shelf, page]);

  const shelves = useMemo(() => shelve(listed ?? [], owner, search), [listed, owner, search]);
  const all = SHELVES.flatMap((each) => shelves[each]);
  const found = shelf ? shelves[shelf] : all;
  const pages = Math.ceil(found.length / DESIGNS_A_PAGE);
  const filter = (to: Shelf | null, count: number) => (
    <button
      key={to}
      type="button"
      class="quiet"
      aria-pressed={shelf === to}
      onClick={() => setView({ search, shelf: to, page: 0 })}
    >
      {to ?? "All"} <small>{count.toLocaleString()}</small>
    </button>
  );
  const turnTo = (to: number) => setView({ search, shelf, page: (to + pages) % pages });

  return (
    <Panel title="Build" wide class="chooser" onClose={onClose}>
      <div class="row">
        <input
          type="search"
          class="grow"
          aria-label="Search designs"
          placeholder="Search designs"
          value={search}
          onInput={(event) => setView({ search: event.currentTarget.value, shelf, page: 0 })}
        />
        <button type="button" class="primary" onClick={() => bench.startNew()}>
          New design
        </button>
      </div>
      <UnsavedDesigns bench={bench} />
      <div class="row">
        {filter(null, all.length)}
        {SHELVES.filter((each) => each === shelf || shelves[each].length > 0).map((each) =>
          filter(each, shelves[each].length),
        )}
      </div>
      <ul ref={grid} class="design-grid" aria-label="Designs">
        {found.slice(page * DESIGNS_A_PAGE, (page + 1) * DESIGNS_A_PAGE).map((design) => (
          <DesignCard key={design.Id} bench={bench} design={design} shelf={shelfOf(design, owner)} />
        ))}
      </ul>
      {found.length === 0 && <p role="status">{listed ? "No design matches." : "Fetching the designs…"}</p>}
      {pages > 1 && (
        <nav class="row pager" aria-label="Pages of designs">
          <button type="button" onClick={() => turnTo(page - 1)}>
            Previous
          </button>
          <span role="status">
            Page {page + 1} of {pages}
          </span>
          <button type="button" onClick={() => turnTo(page + 1)}>
            Next
          </button>
        </nav>
      )}
    </Panel>
  );
}

function DesignCard({ bench, design, shelf }: { bench: Workbench; design: BlueprintSummary; shelf: Shelf }) {
  const { Id: id, Name: name, PartCount: parts } = design;
  return (
    <li>
      <button
        type="button"
        class="design-choice"
        aria-label={`Place ${name}`}
        onClick={() => bench.place(id)}
      >
        <Picture url={pictureOf(id, bench.catalogue.editsOf(id))} />
        <strong>{name}</strong>
        <span class="faint">
          {shelf} · {parts} {parts === 1 ? "part" : "parts"}
        </span>
      </button>
      <div class="design-more">
        {shelf === "Yours" && (
          <button type="button" class="quiet" aria-label={`Edit ${name}`} onClick={() => bench.revise(id)}>
            Edit
          </button>
        )}
        <button type="button" class="quiet" aria-label={`Copy ${name}`} onClick={() => bench.copy(id)}>
          Copy
        </button>
        <a href={pageOf(id)} target="_blank" rel="noopener" aria-label={`Page of ${name}`}>
          Page
        </a>
      </div>
    </li>
  );
}

function UnsavedDesigns({ bench }: { bench: Workbench }) {
  const drafts = [...bench.unsavedDesigns.all];
  if (drafts.length === 0) return null;
  return (
    <ul class="list well unsaved-designs" aria-label="Unsaved designs">
      {drafts.map(([name, text]) => {
        const design = read(text);
        return (
          <li key={name} class="row">
            <span class="grow">
              <strong>{(typeof design !== "string" && asText(design.name)) || "A design"}</strong> is not
              saved
            </span>
            <button type="button" onClick={() => bench.resume(name)}>
              Carry on
            </button>
            <ConfirmButton verb="Discard" onConfirm={() => bench.unsavedDesigns.set(name, null)} />
          </li>
        );
      })}
    </ul>
  );
}
