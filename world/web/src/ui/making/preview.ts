/** The server's verdict on the text that is being edited. */
import { useEffect, useLayoutEffect, useMemo } from "preact/hooks";
import type { Piece } from "../../view/things/things";
import type { Draft } from "./draft";
import { Latest } from "./latest";
import { piecesOf } from "./pieces";
import { type Accepted, fetchPreview, type Rejected } from "./routes";
import type { Workbench } from "./workbench";

export interface Preview {
  readonly text: string;
  readonly verdict: Accepted | Rejected;
  /** Null unless it is valid. */
  readonly pieces: readonly Piece[] | null;
}

const QUIET_MS = 300;
const RETRY_MS = 3000;

export function usePreview(bench: Workbench, draft: Draft): { preview: Preview | null; isFailing: boolean } {
  const latest = useMemo(() => new Latest((text) => previewOf(bench, text), QUIET_MS, RETRY_MS), [bench]);
  const [text, design, answer] = [draft.text.value, draft.design.value, latest.answer.value];
  useLayoutEffect(() => latest.want(typeof design === "string" ? null : text), [text]);
  useEffect(() => () => latest.want(null), [latest]);
  if (typeof design === "string")
    return {
      preview: { text, verdict: { valid: false, problems: [design] }, pieces: null },
      isFailing: false,
    };
  return { preview: answer?.text === text ? answer : null, isFailing: latest.isFailing.value };
}

async function previewOf({ client, catalogue }: Workbench, text: string): Promise<Preview> {
  const { session } = client.game;
  const verdict = await fetchPreview(text, session.player.value && session.token);
  if (!verdict.valid) return { text, verdict, pieces: null };
  const whole = {
    Creator: session.owner.value ?? "world",
    Visual: verdict.visual,
    Components: verdict.action.Components,
    Includes: verdict.action.Includes ?? [],
  };
  return { text, verdict, pieces: await piecesOf(whole, catalogue) };
}
