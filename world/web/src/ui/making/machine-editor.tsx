import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Game } from "../../game";
import type { EntityId } from "../../wire/generated";
import { Panel } from "../kit";
import { CodeEditor, goToLine } from "./code-editor";
import { ConfirmButton } from "./confirm-button";
import { Machine } from "./machine";
import { Log, Processes, Store } from "./machine-state";
import type { Unsaved } from "./unsaved";
import "./editors.css";

export function MachineEditor({ game, id, unsaved }: { game: Game; id: EntityId; unsaved: Unsaved }) {
  const machine = useMemo(() => new Machine(game, id, unsaved), [id]);
  useEffect(() => machine.watch(), [machine]);
  const area = useRef<HTMLTextAreaElement>(null);
  const [sought, setSought] = useState<{ line: number } | null>(null);
  useEffect(() => {
    if (sought && area.current) goToLine(area.current, sought.line);
  }, [sought]);

  const [entity, path, refusal] = [machine.entity.value, machine.file.value?.path, machine.refusal.value];
  useEffect(() => {
    const shortcut = (event: KeyboardEvent) => {
      const isHere = event.target instanceof Element && event.target.closest(".machine-editor");
      if (!isHere || !(event.ctrlKey || event.metaKey) || !["s", "Enter"].includes(event.key)) return;
      event.preventDefault();
      void machine.save(event.key === "Enter");
    };
    addEventListener("keydown", shortcut);
    return () => removeEventListener("keydown", shortcut);
  }, [machine]);
  const goTo = async (file: string, line: number) => {
    if (file !== path) await machine.open(file);
    setSought({ line });
  };
  const close = () => {
    game.programming.value = null;
  };

  const name = (entity && game.designs.of(entity)?.Name) ?? "a machine";
  return (
    <Panel title={`Program ${name}`} wide class="editor machine-editor" onClose={close}>
      {refusal && (
        <p role="alert" class="refusal">
          {refusal}
        </p>
      )}
      <div class="editor-columns">
        <div class="stack editor-main">
          <Files machine={machine} />
          {path ? (
            <>
              <CodeEditor
                key={path}
                label={`Text of ${path}`}
                text={machine.text}
                onInput={(text) => machine.edit(text)}
                area={area}
              />
              <div class="row">
                <button type="button" class="primary" title="Ctrl Enter" onClick={() => machine.save(true)}>
                  Save and run
                </button>
                <button type="button" title="Ctrl S" onClick={() => machine.save(false)}>
                  Save
                </button>
                <span role="status" class="faint grow">
                  {machine.edits.has(path) ? "Not saved" : "Saved"}
                </span>
                {machine.edits.has(path) && machine.file.value?.stored !== null && (
                  <ConfirmButton
                    verb="Revert"
                    onConfirm={() => machine.edit(machine.file.value?.stored ?? "")}
                  />
                )}
                <ConfirmButton key={path} verb="Delete file" onConfirm={() => machine.remove(path)} />
              </div>
            </>
          ) : (
            machine.snapshot.value?.Files.length === 0 && (
              <p class="well">It has no files. Make one, such as /main.lua.</p>
            )
          )}
        </div>
        <div class="stack editor-side">
          <Processes machine={machine} goTo={goTo} />
          <Log machine={machine} />
          <Store machine={machine} />
        </div>
      </div>
    </Panel>
  );
}

function Files({ machine }: { machine: Machine }) {
  const [newPath, setNewPath] = useState<string | null>(null);
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => field.current?.select(), [newPath === null]);
  const used = machine.snapshot.value?.Files.reduce((sum, file) => sum + file.Bytes, 0);
  const room = machine.entity.value?.Components.computer?.StorageBytes;
  const edits = machine.edits;
  const create = async (event: Event) => {
    event.preventDefault();
    if (newPath && (await machine.create(newPath.trim().replace(/^\/?/, "/")))) setNewPath(null);
  };
  return (
    <>
      <nav class="row machine-files" aria-label="Files">
        {machine.paths.map((path) => (
          <button
            key={path}
            type="button"
            aria-pressed={path === machine.file.value?.path}
            onClick={() => machine.open(path)}
          >
            <code>{path}</code>
            {edits.has(path) && (
              <span role="img" aria-label="not saved">
                {" •"}
              </span>
            )}
          </button>
        ))}
        <button
          type="button"
          class="quiet"
          aria-expanded={newPath !== null}
          onClick={() => setNewPath(newPath === null ? "/main.lua" : null)}
        >
          New file
        </button>
        {used !== undefined && (
          <span class="faint space-used">
            {used.toLocaleString()} of {room?.toLocaleString()} bytes
          </span>
        )}
      </nav>
      {newPath !== null && (
        <form class="row" onSubmit={create}>
          <input
            ref={field}
            class="grow"
            aria-label="Path of the new file"
            autocapitalize="off"
            value={newPath}
            onInput={(event) => setNewPath(event.currentTarget.value)}
          />
          <button type="submit">Create</button>
        </form>
      )}
    </>
  );
}
