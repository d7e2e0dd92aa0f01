import { useEffect, useRef, useState } from "preact/hooks";
import type { DesignResult } from "../../wire/generated";
import { Panel } from "../kit";
import { CodeEditor } from "./code-editor";
import { DesignForm, FORM_TABS } from "./design-form";
import type { Draft } from "./draft";
import { usePreview } from "./preview";
import { PreviewCanvas } from "./preview-canvas";
import { Review } from "./review";
import { authoredAs, idsOf, type Words } from "./words";
import type { Workbench } from "./workbench";
import "./editors.css";

const TABS = [...FORM_TABS, "JSON"] as const;

export function DesignEditor({ bench, draft, onClose }: { bench: Workbench; draft: Draft; onClose(): void }) {
  const [tab, setTab] = useState<(typeof TABS)[number]>("Parts");
  const [chosen, setChosen] = useState({ index: 0, lit: [] as readonly string[] });
  const [isSaving, setSaving] = useState(false);
  const { preview, isFailing } = usePreview(bench, draft);
  const [design, saved] = [draft.design.value, draft.saved.value];
  const ids = typeof design === "string" ? [] : idsOf(design);
  const placeButton = useRef<HTMLButtonElement>(null);
  useEffect(() => placeButton.current?.focus(), [saved]);

  const chooseParts = (lit: readonly string[]) => {
    const first = lit.map((id) => authoredAs(id, ids)).find(Boolean);
    setChosen({ index: first ? ids.indexOf(first) : chosen.index, lit });
    if (first && tab !== "JSON") setTab("Parts");
  };
  const change = (to: Words) => {
    draft.change(to);
    // A highlight would hide a change of colour.
    setChosen({ index: chosen.index, lit: [] });
  };
  const save = async () => {
    if (!preview?.verdict.valid) return;
    setSaving(true);
    const result = (await bench.client.game.attempt(preview.verdict.action))?.Design;
    setSaving(false);
    if (!result) return;
    draft.noteSaved(preview.text, result);
    await bench.catalogue.noteSaved(result);
  };
  const leave = () => {
    bench.draft.value = null;
  };

  return (
    <Panel title="Edit a design" wide class="editor design-editor" onClose={onClose}>
      <div class="editor-columns">
        <div class="stack editor-main">
          <nav class="row" aria-label="Sections of the design">
            {TABS.map((each) => (
              <button
                key={each}
                type="button"
                class="quiet"
                aria-pressed={each === tab}
                onClick={() => setTab(each)}
              >
                {each}
              </button>
            ))}
          </nav>
          {tab === "JSON" || typeof design === "string" ? (
            <CodeEditor
              label="The design as JSON"
              text={draft.text.value}
              onInput={(text) => {
                setTab("JSON");
                draft.type(text);
              }}
            />
          ) : (
            <DesignForm
              tab={tab}
              design={design}
              onChange={change}
              chosen={chosen.index}
              onChoose={(index, id) => setChosen({ index, lit: [id] })}
            />
          )}
        </div>
        <div class="stack editor-side">
          <PreviewCanvas
            pieces={preview?.pieces ?? null}
            isOutdated={preview?.verdict.valid === false}
            lit={chosen.lit}
            authored={ids}
          />
          <Review verdict={preview?.verdict ?? null} isFailing={isFailing} onChoose={chooseParts} />
        </div>
      </div>
      <footer class="row">
        <button type="button" onClick={leave}>
          All designs
        </button>
        <button type="button" disabled={draft.earlier.value.length === 0} onClick={() => draft.undo()}>
          Undo
        </button>
        <p role="status" class="grow outcome">
          {saved && outcomeOf(saved)}
        </p>
        {saved ? (
          <button
            key="place"
            ref={placeButton}
            type="button"
            class="primary"
            onClick={() => bench.place(saved.Id)}
          >
            Place it
          </button>
        ) : (
          <button
            key="save"
            type="button"
            class="primary"
            disabled={isSaving || !preview?.verdict.valid}
            onClick={save}
          >
            Save
          </button>
        )}
      </footer>
    </Panel>
  );
}

function outcomeOf({ Outcome: outcome, Name: name, Version: version }: DesignResult): string {
  if (outcome === "unchanged") return `${name} is as it was.`;
  if (outcome === "updated") return `Updated ${name}.`;
  if (outcome === "superseded")
    return `Saved ${name} as version ${version}. What is already built keeps the old one.`;
  return `Saved ${name} as a new design.`;
}
