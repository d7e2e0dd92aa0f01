/** The input for one word of the vocabulary that holds a number, a text, a choice or a tick. */
import { createContext } from "preact";
import { useContext, useId, useState } from "preact/hooks";
import { asText, captionOf, type Json, kindOf, type Schema } from "./words";

/** For a word that names something else in the design, the names that there are. */
export const Suggestions = createContext<Readonly<Record<string, readonly string[]>>>({});

const LONG_TEXT = 1000;
const LIGHT_GREY = "#cccccc";

export interface FieldProps {
  word: string;
  schema: Schema;
  value: Json | undefined;
  onChange(value: Json | undefined): void;
}

type InputProps = FieldProps & { shared: { id: string; "aria-describedby": string } };

export function PlainField(props: FieldProps) {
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

const figure = (value = 0): string =>
  value.toLocaleString("en", { maximumFractionDigits: 6 }).replace("-", "−");

function sixDigits(colour: string): string {
  if (/^#[\da-f]{3}$/i.test(colour)) return colour.replace(/[\da-f]/gi, "$&$&");
  return /^#[\da-f]{6}/i.exec(colour)?.[0] ?? LIGHT_GREY;
}
