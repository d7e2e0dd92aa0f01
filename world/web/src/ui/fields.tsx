/** The controls for the `Needs` of a button or a prompt. */
import { useId } from "preact/hooks";
import type { InputField, Item } from "../wire/generated";
import { PERMISSIONS, permissionsIn, type Values, withPermission } from "./needs";

interface FieldsProps {
  needs: readonly InputField[];
  values: Values;
  onChange(values: Values): void;
  /** Offered as choices by a field that starts with one's id or name. */
  stacks?: readonly Item[];
}

interface FieldProps {
  field: InputField;
  value: string;
  stacks: readonly Item[];
  set(value: string): void;
}

export function Fields({ needs, values, onChange, stacks = [] }: FieldsProps) {
  return (
    <>
      {needs.map((field) => {
        const isStack = field.Value !== null && stacks.some((stack) => stack.Id === field.Value);
        const Control = field.Kind === "Permissions" ? PermissionsField : isStack ? StackField : TypedField;
        const set = (value: string) => onChange({ ...values, [field.Name]: value });
        return (
          <Control
            key={field.Name}
            field={field}
            value={values[field.Name] ?? ""}
            stacks={stacks}
            set={set}
          />
        );
      })}
    </>
  );
}

function TypedField({ field, value, stacks, set }: FieldProps) {
  const [names, listId] = [[...new Set(stacks.map((stack) => stack.Name))], useId()];
  return (
    <label class="field">
      <span>{field.Label}</span>
      <input
        value={value}
        inputMode={field.Kind === "Integer" ? "numeric" : "text"}
        placeholder={field.Placeholder ?? ""}
        autoComplete="off"
        list={listId}
        onInput={(event) => set(event.currentTarget.value)}
      />
      {names.includes(field.Value ?? "") && (
        <datalist id={listId}>
          {names.map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
      )}
    </label>
  );
}

function StackField({ field, value, stacks, set }: FieldProps) {
  return (
    <label class="field">
      <span>{field.Label}</span>
      <select value={value} onChange={(event) => set(event.currentTarget.value)}>
        {stacks.map((stack) => (
          <option key={stack.Id} value={stack.Id ?? ""}>
            {stack.Quantity} × {stack.Name}
          </option>
        ))}
      </select>
    </label>
  );
}

function PermissionsField({ field, value, set }: FieldProps) {
  const given = permissionsIn(value.toLowerCase());
  return (
    <fieldset class="field">
      <legend>{field.Label}</legend>
      <div class="permissions">
        {PERMISSIONS.map((name) => (
          <label key={name}>
            <input
              type="checkbox"
              checked={given.includes(name.toLowerCase())}
              onChange={(event) => set(withPermission(value, name, event.currentTarget.checked))}
            />
            {name}
          </label>
        ))}
      </div>
    </fieldset>
  );
}

export function Refusal({ words }: { words: string | undefined }) {
  return words ? (
    <p class="refusal" role="alert">
      {words}
    </p>
  ) : null;
}
