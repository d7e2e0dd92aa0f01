/** The routes under `designs/`. */
import { wordsOfRefusal } from "../../wire/gate";
import type {
  BlueprintId,
  BlueprintPart,
  ProceduralAssetDefinition,
  SaveBlueprintAction,
} from "../../wire/generated";
import type { Schema, Words } from "./words";

export interface Remark {
  readonly parts: readonly string[];
  readonly words: string;
}

export interface Accepted {
  readonly valid: true;
  readonly findings: readonly (Remark & { readonly severity: "fault" | "note" })[];
  readonly floors: readonly (Remark & {
    readonly height: number;
    readonly area: number;
    readonly reachable: boolean;
  })[];
  readonly visual: ProceduralAssetDefinition;
  readonly action: SaveBlueprintAction & { readonly Includes?: BlueprintPart[] };
}

export interface Rejected {
  readonly valid: false;
  readonly problems: readonly string[];
}

const PATIENCE_MS = 70_000;

export const pageOf = (id: BlueprintId): string => `designs/${id}`;
export const pictureOf = (id: BlueprintId, edits: number): string =>
  `designs/${id}/isometric.png${edits > 0 ? `?edit=${edits}` : ""}`;
export const fetchVocabulary = (): Promise<Schema> => get("designs/vocabulary.json");
export const fetchWords = (id: BlueprintId): Promise<Words> => get(`designs/${id}/design.json`);

export async function fetchNewestVersion(id: BlueprintId): Promise<BlueprintId> {
  const { versions } = await get<{ versions: { id: BlueprintId }[] }>(`designs/${id}.json`);
  return versions.at(-1)?.id ?? id;
}

/** Throws if the server could not say, and might if asked again. */
export async function fetchPreview(text: string, token: string | null): Promise<Accepted | Rejected> {
  const response = await fetch("designs/preview?pictures=false", {
    method: "POST",
    headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
    body: text,
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  const refusal = await wordsOfRefusal(response);
  if (refusal) throw new Error(refusal);
  if (response.status >= 500) throw new Error(`The server answered ${response.status}`);
  return response.json();
}

async function get<T>(url: string): Promise<T> {
  const response = await fetch(url);
  if (response.ok) return response.json();
  const refusal = await response.json().catch(() => null);
  throw new Error(refusal?.error ?? `The server answered ${response.status}`);
}
