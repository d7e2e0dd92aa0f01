import { useEffect, useState } from "preact/hooks";
import { wordsOf } from "../kit";
import { Fields } from "./fields";
import { PartsForm } from "./parts-form";
import { Suggestions } from "./plain-field";
import { fetchVocabulary } from "./routes";
import { asList, asText, asWords, idsOf, type Schema, type Words } from "./words";

export const FORM_TABS = ["Parts", "Abilities", "Extras"] as const;

interface DesignFormProps {
  tab: (typeof FORM_TABS)[number];
  design: Words;
  onChange(design: Words): void;
  chosen: number;
  onChoose(index: number, id: string): void;
}

let fetched: Schema | null = null;

export function DesignForm({ tab, design, onChange, chosen, onChoose }: DesignFormProps) {
  const [schema, setSchema] = useState<Schema | string | null>(fetched);
  useEffect(() => {
    if (schema !== null) return;
    fetchVocabulary().then(
      (vocabulary) => {
        fetched = vocabulary;
        setSchema(vocabulary);
      },
      (error) => setSchema(wordsOf(error)),
    );
  }, [schema]);
  if (schema === null) return null;
  if (typeof schema === "string")
    return (
      <p class="row refusal">
        The form could not be fetched: {schema}
        <button type="button" onClick={() => setSchema(null)}>
          Try again
        </button>
      </p>
    );

  const { parts, capability } = schema.properties as Record<"parts" | "capability", Schema>;
  const named = (list: string, word: string, within = design) =>
    asList(within[list]).map((each) => asText(asWords(each)[word]));
  const abilities = asWords(design.capability);
  const [rooms, tags] = [named("rooms", "name", abilities), named("includes", "tag")];
  const ids = idsOf(design);
  return (
    <Suggestions.Provider
      value={{
        parent: ids,
        part: ids,
        surface: named("materials", "name"),
        runScript: named("scripts", "path"),
        room: rooms,
        from: rooms,
        to: rooms,
        placement: asList(abilities.rooms).flatMap((room) => named("placements", "name", asWords(room))),
        door: [...tags, ...ids],
        thing: tags,
        feature: named("features", "name", abilities),
        exit: named("exits", "name", abilities),
      }}
    >
      {tab === "Parts" ? (
        <>
          <label class="row">
            Name
            <input
              class="grow"
              maxLength={schema.properties?.name?.maxLength}
              value={asText(design.name)}
              onInput={(event) => onChange({ ...design, name: event.currentTarget.value })}
            />
          </label>
          <PartsForm schema={parts} design={design} onChange={onChange} chosen={chosen} onChoose={onChoose} />
        </>
      ) : (
        <div key={tab} class="editor-scroll">
          {tab === "Abilities" ? (
            <Fields
              schema={capability}
              value={abilities}
              onChange={(to) => onChange({ ...design, capability: to })}
            />
          ) : (
            <Fields
              schema={schema}
              words={["type", "revises", "materials", "includes", "scripts"]}
              value={design}
              onChange={onChange}
            />
          )}
        </div>
      )}
    </Suggestions.Provider>
  );
}
