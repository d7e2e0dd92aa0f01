/** A design in the friendly vocabulary, and that vocabulary's schema. Whatever was typed may be in either. */
export type Json = null | boolean | number | string | readonly Json[] | Words;

export interface Words {
  readonly [word: string]: Json | undefined;
}

export interface Schema {
  readonly type: string | readonly string[];
  readonly description?: string;
  readonly default?: Json;
  readonly enum?: readonly (string | null)[];
  readonly minimum?: number;
  readonly maximum?: number;
  readonly maxLength?: number;
  readonly maxItems?: number;
  readonly items?: Schema;
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly required?: readonly string[];
}

const LONGEST_ID = 32;

export const isWords = (value: Json | undefined): value is Words =>
  typeof value === "object" && value !== null && !Array.isArray(value);
export const asWords = (value: Json | undefined): Words => (isWords(value) ? value : {});
export const asList = (value: Json | undefined): readonly Json[] => (Array.isArray(value) ? value : []);
export const asText = (value: Json | undefined): string => (typeof value === "string" ? value : "");
export const kindOf = (schema: Schema): string => [schema.type].flat()[0] ?? "";
export const idsOf = (design: Words): string[] =>
  asList(design.parts).map((part) => asText(asWords(part).id));
export const written = (design: Words): string => JSON.stringify(design, null, 2);

/** The design, or why the text is not one. */
export function read(text: string): Words | string {
  try {
    const value: Json = JSON.parse(text);
    return isWords(value) ? value : "A design is a JSON object, in { and }.";
  } catch (error) {
    return `This is not JSON yet: ${(error as Error).message}`;
  }
}

/** The least that has each required word. */
export function blank(schema: Schema): Json {
  const kind = kindOf(schema);
  if (kind === "string") return schema.enum?.[0] ?? "";
  if (kind === "array") return [];
  if (kind !== "object") return schema.minimum ?? 0;
  const required = Object.entries(schema.properties ?? {}).filter(([word]) =>
    schema.required?.includes(word),
  );
  return Object.fromEntries(required.map(([word, each]) => [word, blank(each)]));
}

/** What was typed for a property: a number or a boolean if it is written as one, and text in quotes or not. */
export function propertyFrom(text: string): Json {
  try {
    const value: Json = JSON.parse(text);
    return typeof value === "object" || JSON.stringify(value) !== text ? text : value;
  } catch {
    return text;
  }
}

export const propertyText = (value: Json | undefined): string =>
  typeof value === "string" && propertyFrom(value) === value ? value : JSON.stringify(value);

/** It never ends in `_` and a number, as a repeat's copies do. */
export function freshId(like: string, taken: readonly string[]): string {
  const stem = like.replace(/[_\d]+$/, "").slice(0, LONGEST_ID - 4) || "part";
  for (let number = 1; ; number++) {
    const id = number === 1 ? stem : `${stem}${number}`;
    if (!taken.includes(id)) return id;
  }
}

/** The part as written that a built one came from, which for a repeat's copy has a shorter name. */
export function authoredAs(built: string, ids: readonly string[]): string | null {
  if (ids.includes(built)) return built;
  const shorter = built.replace(/_\d+$/, "");
  return shorter === built ? null : authoredAs(shorter, ids);
}

/** `walkSpeed` is "Walk speed". */
export function captionOf(word: string): string {
  const spaced = word
    .replace(/(?!Wh?$)[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)
    .replace(/(Wh?)$/, " ($1)");
  return spaced.charAt(0).toUpperCase() + spaced.slice(1);
}
