import { useEffect, useRef, useState } from "preact/hooks";
import { Fields } from "./fields";
import { Renaming } from "./renaming";
import { asList, asText, asWords, freshId, idsOf, type Json, type Schema, type Words } from "./words";

interface PartsFormProps {
  schema: Schema;
  design: Words;
  onChange(design: Words): void;
  chosen: number;
  onChoose(index: number, id: string): void;
}

const FIRST_WORDS = [
  "id",
  "shape",
  "solid",
  "x",
  "y",
  "z",
  "width",
  "height",
  "depth",
  "material",
  "colour",
  "surface",
  "yaw",
  "pitch",
  "roll",
];
const PATH_WORDS = ["path", "draped"];

export function PartsForm({ schema, design, onChange, chosen, onChoose }: PartsFormProps) {
  const [parts, ids, partSchema] = [asList(design.parts), idsOf(design), schema.items as Schema];
  const index = Math.min(chosen, parts.length - 1);
  const part = asWords(parts[index]);
  const list = useRef<HTMLSelectElement>(null);
  useEffect(() => {
    if (list.current) list.current.selectedIndex = index;
  }, [index, parts.length]);

  const change = (to: readonly Json[]) => onChange({ ...design, parts: to });
  const [renaming] = useState(() => new Renaming());
  const edit = (to: Words) =>
    to.id === part.id
      ? change(parts.with(index, to))
      : onChange(renaming.rename(design, index, asText(to.id)));
  const insert = (like: Words) => {
    const id = freshId(asText(like.id), ids);
    change(parts.toSpliced(index + 1, 0, { ...like, id }));
    onChoose(index + 1, id);
  };
  const isFull = parts.length >= (schema.maxItems ?? Number.POSITIVE_INFINITY);
  const takesPath = part.shape === "ribbon" || part.shape === "prism";
  const words = [...new Set([...FIRST_WORDS, ...Object.keys(partSchema.properties ?? {})])].filter(
    (word) => takesPath || !PATH_WORDS.includes(word) || part[word],
  );

  return (
    <div class="parts-form">
      <div class="stack parts-list">
        <select
          ref={list}
          size={5}
          aria-label="Parts"
          onChange={({ currentTarget: { selectedIndex } }) =>
            onChoose(selectedIndex, ids[selectedIndex] ?? "")
          }
        >
          {ids.map((id) => (
            <option>{id || "(no id)"}</option>
          ))}
        </select>
        <div class="row">
          <button
            type="button"
            disabled={isFull}
            onClick={() => insert({ id: "part", shape: "cube", y: 0.5 })}
          >
            Add part
          </button>
          <button type="button" disabled={isFull || index < 0} onClick={() => insert(part)}>
            Duplicate
          </button>
          <button
            type="button"
            class="danger"
            disabled={index < 0}
            onClick={() => change(parts.toSpliced(index, 1))}
          >
            Delete
          </button>
        </div>
      </div>
      {index >= 0 && (
        <div class="editor-scroll">
          <Fields key={index} schema={partSchema} words={words} value={part} onChange={edit} />
        </div>
      )}
    </div>
  );
}
