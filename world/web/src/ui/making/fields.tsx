/** A form for any part of the vocabulary, made from its schema. A field that is left empty leaves its word out. */
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { type FieldProps, PlainField } from "./plain-field";
import {
  asList,
  asWords,
  blank,
  captionOf,
  freshId,
  type Json,
  kindOf,
  propertyFrom,
  propertyText,
  type Schema,
  type Words,
} from "./words";

interface FieldsProps {
  schema: Schema;
  value: Words;
  onChange(value: Words): void;
  /** All of the schema's, unless given. */
  words?: readonly string[];
}

export function Fields({ schema, value, onChange, words }: FieldsProps) {
  const known = schema.properties ?? {};
  return (
    <div class="fields">
      {(words ?? Object.keys(known)).map((word) => {
        const each = known[word];
        if (!each) return null;
        const Kind =
          { array: ListField, object: each.properties ? GroupField : PropertiesField }[kindOf(each)] ??
          PlainField;
        const change = (to: Json | undefined) => onChange({ ...value, [word]: to });
        return <Kind key={word} word={word} schema={each} value={value[word]} onChange={change} />;
      })}
    </div>
  );
}

function GroupField({ word, schema, value, onChange }: FieldProps) {
  const isOptional = schema.type.includes("null");
  const isPresent = !isOptional || Boolean(value);
  return (
    <fieldset class="whole-row">
      <legend>{captionOf(word)}</legend>
      <div class="row">
        <small class="grow">{schema.description}</small>
        {isOptional && (
          <button
            type="button"
            aria-label={`${isPresent ? "Remove" : "Add"} ${word}`}
            onClick={() => onChange(isPresent ? undefined : blank(schema))}
          >
            {isPresent ? "Remove" : "Add"}
          </button>
        )}
      </div>
      {isPresent && <Fields schema={schema} value={asWords(value)} onChange={onChange} />}
    </fieldset>
  );
}

/** Names that the author chooses, each with a value. */
function PropertiesField({ word, schema, value, onChange }: FieldProps) {
  const [pairs, caption] = [Object.entries(asWords(value)), captionOf(word)];
  const names = pairs.map(([name]) => name);
  const change = (to: typeof pairs) => onChange(to.length > 0 ? Object.fromEntries(to) : undefined);
  return (
    <Collection
      caption={caption}
      schema={schema}
      onAdd={() => change([...pairs, [freshId("name", names), ""]])}
    >
      {pairs.map(([name, each], index) => (
        <div class="row">
          <PropertyName
            label={`Name of property ${index + 1}`}
            name={name}
            rename={(to) => names.includes(to) || change(pairs.with(index, [to, each]))}
          />
          <input
            class="grow"
            aria-label={`Value of ${name}`}
            value={propertyText(each)}
            onInput={({ currentTarget: field }) =>
              change(pairs.with(index, [name, propertyFrom(field.value)]))
            }
          />
          <button
            type="button"
            class="quiet"
            aria-label={`Remove ${name}`}
            onClick={() => change(pairs.toSpliced(index, 1))}
          >
            ✕
          </button>
        </div>
      ))}
    </Collection>
  );
}

/** A name that is taken would swallow the other's value, so it is only shown while it is being typed. */
function PropertyName({ label, name, rename }: { label: string; name: string; rename(to: string): void }) {
  const [typed, setTyped] = useState<string | null>(null);
  return (
    <input
      class="grow"
      aria-label={label}
      value={typed ?? name}
      onBlur={() => setTyped(null)}
      onInput={({ currentTarget: { value } }) => {
        setTyped(value);
        rename(value);
      }}
    />
  );
}

function ListField({ word, schema, value, onChange }: FieldProps) {
  const [list, item, caption] = [asList(value), schema.items as Schema, captionOf(word)];
  const remove = (index: number) => onChange(list.length > 1 ? list.toSpliced(index, 1) : undefined);
  return (
    <Collection
      caption={caption}
      schema={schema}
      isFull={list.length >= (schema.maxItems ?? Number.POSITIVE_INFINITY)}
      onAdd={() => onChange([...list, blank(item)])}
    >
      {list.map((each, index) => (
        <div class="list-entry">
          {kindOf(item) === "object" ? (
            <Fields schema={item} value={asWords(each)} onChange={(to) => onChange(list.with(index, to))} />
          ) : (
            <PlainField
              word={word.replace(/s$/, "")}
              schema={item}
              value={each}
              onChange={(to) => onChange(list.with(index, to ?? blank(item)))}
            />
          )}
          <button
            type="button"
            class="quiet"
            aria-label={`Remove ${index + 1} from ${caption}`}
            onClick={() => remove(index)}
          >
            ✕
          </button>
        </div>
      ))}
    </Collection>
  );
}

interface CollectionProps {
  caption: string;
  schema: Schema;
  isFull?: boolean;
  onAdd(): void;
  children: ComponentChildren;
}

function Collection({ caption, schema, isFull, onAdd, children }: CollectionProps) {
  return (
    <fieldset class="whole-row">
      <legend>{caption}</legend>
      <div class="row">
        <small class="grow">{schema.description}</small>
        <button type="button" aria-label={`Add to ${caption}`} disabled={isFull} onClick={onAdd}>
          Add
        </button>
      </div>
      {children}
    </fieldset>
  );
}
