/** From what the server says a button needs, and what was typed, to the action that is sent. */
import type { Action, EntityAffordance, InputField } from "../wire/generated";

export type Values = Readonly<Record<string, string>>;

export const PERMISSIONS = [
  "Inspect",
  "Use",
  "Handle",
  "Control",
  "Program",
  "Modify",
  "Build",
  "Destroy",
  "Teleport",
] as const;

export function permissionsIn(text: string | null | undefined): string[] {
  const names = (text ?? "").split(",").map((name) => name.trim());
  return names.filter((name) => name !== "" && name.toLowerCase() !== "none");
}

export function withPermission(text: string, name: string, isGiven: boolean): string {
  const others = permissionsIn(text).filter((each) => each.toLowerCase() !== name.toLowerCase());
  return (isGiven ? [...others, name] : others).join(", ") || "None";
}

export function startingValues(needs: readonly InputField[]): Values {
  return Object.fromEntries(
    needs.map(({ Name, Kind, Value }) => [Name, Value ?? (Kind === "Permissions" ? "None" : "")]),
  );
}

/** An empty field is left out, and one that is no whole number goes as typed, for the server to judge. */
export function actionFor({ Action: action, Settled, Needs }: EntityAffordance, values: Values): Action {
  const given = Needs.flatMap(({ Name, Kind }) => {
    const text = (values[Name] ?? "").trim();
    return text === "" ? [] : [[Name, Kind === "Integer" && /^[-+]?\d+$/.test(text) ? Number(text) : text]];
  });
  return { ...Settled, ...Object.fromEntries(given), action };
}
