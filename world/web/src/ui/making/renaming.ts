/** Changing a part's id, and with it every word of the design that names the part. */
import { asList, asText, asWords, authoredAs, idsOf, isWords, type Json, type Words, written } from "./words";

const NAMING_PARTS = ["parent", "part", "parts"];

/** An id is typed a letter at a time, and may pass through nothing, or through another's. So each try starts afresh. */
export class Renaming {
  private last: { index: number; before: Words; after: string } | null = null;

  rename(design: Words, index: number, id: string): Words {
    const { last } = this;
    const before = last?.index === index && last.after === written(design) ? last.before : design;
    const after = renamed(before, index, id);
    this.last = { index, before, after: written(after) };
    return after;
  }
}

function renamed(design: Words, index: number, to: string): Words {
  const ids = idsOf(design);
  const [from = "", others] = [ids[index], ids.toSpliced(index, 1)];
  const parts = asList(design.parts);
  const alone = { ...design, parts: parts.with(index, { ...asWords(parts[index]), id: to || undefined }) };
  if ([from, to].some((id) => id === "" || others.includes(id))) return alone;

  const tags = asList(design.includes).map((include) => asText(asWords(include).tag));
  const follow = (value: Json | undefined, word: string): Json | undefined => {
    // The names of properties are the author's own.
    if (word === "properties") return value;
    if (Array.isArray(value)) return value.map((each) => follow(each, word) ?? null);
    if (isWords(value))
      return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, follow(each, key)]));
    if (typeof value !== "string") return value;
    const namesAPart = NAMING_PARTS.includes(word) || (word === "door" && !tags.includes(value));
    return namesAPart && authoredAs(value, ids) === from ? to + value.slice(from.length) : value;
  };
  return asWords(follow(alone, ""));
}
