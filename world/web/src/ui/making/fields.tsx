/** A form for any part of the vocabulary, made from its schema. A field that is left empty leaves its word out. */
import { createContext } from "preact";
import { useContext, useId, useState } from "preact/hooks";
import {
  asList,
  asText,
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

/** For a word that names something else in the design, the names that there are. */
export const Suggestions = createContext<Readonly<Record<string, readonly string[]>>>({});

const LONG_TEXT = 1000;
const LIGHT_GREY = "#cccccc";

interface FieldsProps {
  schema: Schema;
  value: Words;
  onChange(value: Words): void;
  /** All of the schema's, unless given. */
  words?: readonly string[];
}

interface FieldProps {
  word: string;
  schema: Schema;
  value: Json | undefined;
  onChange(value: Json | undefined): void;
}

type InputProps = FieldProps & { shared: { id: string; "aria-describedby": string } };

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

function PlainField(props: FieldProps) {
  const { word, schema } = props;
  const [id, hintId] = [useId(), useId()];
  const kind = kindOf(schema);
  const Input =
    schema.enum || (kind === "boolean" && schema.default === undefined)
      ? Choice
      : ({ boolean: Tick, string: TextInput }[kind] ?? NumberInput);
  const isWide = (schema.maxLength ?? 0) > LONG_TEXT;
  return (
    <div class={["word", isWide && "whole-row", Input === Tick && "tick"].filter(Boolean).join(" ")}>
      <label for={id}>{captionOf(word)}</label>
      <Input {...props} shared={{ id, "aria-describedby": hintId }} />
      <small id={hintId}>
        {schema.description}
        {schema.minimum !== undefined && (
          <span class="bounds">
            {figure(schema.minimum)} to {figure(schema.maximum)}
          </span>
        )}
      </small>
    </div>
  );
}

function NumberInput({ schema, value, onChange, shared }: InputProps) {
  // Or else "1.0", on its way to "1.05", would be put back as "1".
  const [typed, setTyped] = useState("");
  const parsed = (text: string) => (text === "" ? undefined : Number(text));
  return (
    <input
      {...shared}
      type="number"
      min={schema.minimum}
      max={schema.maximum}
      step={kindOf(schema) === "integer" ? 1 : "any"}
      placeholder={schema.default?.toString()}
      value={parsed(typed) === value ? typed : typeof value === "number" ? value : ""}
      onInput={({ currentTarget: { value: text } }) => {
        setTyped(text);
        onChange(parsed(text));
      }}
    />
  );
}

function TextInput({ word, schema, value, onChange, shared }: InputProps) {
  const [listId, suggestions] = [useId(), useContext(Suggestions)[word]];
  const text = asText(value);
  const common = {
    ...shared,
    value: text,
    spellcheck: false,
    onInput: (event: Event) => onChange((event.currentTarget as HTMLInputElement).value || undefined),
  };
  if ((schema.maxLength ?? 0) > LONG_TEXT) return <textarea {...common} rows={8} wrap="off" />;
  return (
    <div class="with-swatch">
      <input
        {...common}
        list={suggestions && listId}
        autocapitalize="off"
        maxLength={schema.maxLength}
        placeholder={asText(schema.default)}
      />
      {word === "colour" && (
        <input
          type="color"
          aria-label="Pick a colour"
          value={sixDigits(text)}
          onInput={(event) => onChange(event.currentTarget.value + text.slice(LIGHT_GREY.length))}
        />
      )}
      {suggestions && (
        <datalist id={listId}>
          {suggestions.map((name) => (
            <option value={name} />
          ))}
        </datalist>
      )}
    </div>
  );
}

function Choice({ schema, value, onChange, shared }: InputProps) {
  const options: readonly (Json | undefined)[] = schema.enum?.map((option) => option ?? undefined) ?? [
    undefined,
    true,
    false,
  ];
  const caption = (option: Json | undefined) =>
    typeof option === "string"
      ? captionOf(option)
      : option === undefined
        ? schema.enum
          ? "Not set"
          : "As it is"
        : option
          ? "Yes"
          : "No";
  return (
    <select
      {...shared}
      value={String(value ?? schema.default)}
      onChange={(event) => onChange(options[event.currentTarget.selectedIndex])}
    >
      {options.map((option) => (
        <option key={option} value={String(option)}>
          {caption(option)}
        </option>
      ))}
    </select>
  );
}

function Tick({ schema, value, onChange, shared }: InputProps) {
  return (
    <input
      {...shared}
      type="checkbox"
      checked={(value ?? schema.default) === true}
      onChange={({ currentTarget: { checked } }) =>
        onChange(checked === schema.default ? undefined : checked)
      }
    />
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
    <fieldset class="whole-row">
      <legend>{caption}</legend>
      <div class="row">
        <small class="grow">{schema.description}</small>
        <button
          type="button"
          aria-label={`Add to ${caption}`}
          onClick={() => change([...pairs, [freshId("name", names), ""]])}
        >
          Add
        </button>
      </div>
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
    </fieldset>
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
    <fieldset class="whole-row">
      <legend>{caption}</legend>
      <div class="row">
        <small class="grow">{schema.description}</small>
        <button
          type="button"
          aria-label={`Add to ${caption}`}
          disabled={list.length >= (schema.maxItems ?? Number.POSITIVE_INFINITY)}
          onClick={() => onChange([...list, blank(item)])}
        >
          Add
        </button>
      </div>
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
    </fieldset>
  );
}

const figure = (value = 0): string =>
  value.toLocaleString("en", { maximumFractionDigits: 6 }).replace("-", "−");

function sixDigits(colour: string): string {
  if (/^#[\da-f]{3}$/i.test(colour)) return colour.replace(/[\da-f]/gi, "$&$&");
  return /^#[\da-f]{6}/i.exec(colour)?.[0] ?? LIGHT_GREY;
}
