/** Fetches models. The browser's own cache keeps them between visits. */
import { addressOf } from "../../model/props";
import type { PropSnapshot } from "../../wire/generated";
import type { Model } from "./model";

const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 30_000;

export class Fetching {
  /** By digest. */
  private readonly failed = new Set<string>();

  /** Null for a model that cannot be had or read, or is no longer wanted. */
  async model(prop: PropSnapshot, wanted: AbortSignal): Promise<Model | null> {
    if (this.failed.has(prop.ModelDigest)) return null;
    try {
      const file = await download(addressOf(prop), wanted);
      const model = await (await import("./gltf")).readModel(file);
      if (!wanted.aborted) return model;
      model.dispose();
    } catch (error) {
      if (wanted.aborted) return null;
      this.failed.add(prop.ModelDigest);
      console.warn(`${prop.Model} is not drawn: ${error instanceof Error ? error.message : error}`);
    }
    return null;
  }
}

/** It outlasts a dropped connection or a busy server. */
async function download(address: string, signal: AbortSignal): Promise<ArrayBuffer> {
  for (let waitMs = FIRST_RETRY_MS; ; waitMs = Math.min(2 * waitMs, LONGEST_RETRY_MS)) {
    signal.throwIfAborted();
    const answer = await fetch(address, { signal, mode: "same-origin" }).catch(() => null);
    const file = answer?.ok && (await answer.arrayBuffer().catch(() => null));
    if (file) return file;
    if (answer && !answer.ok && answer.status < 500 && answer.status !== 429)
      throw new Error(`the server answered ${answer.status}`);
    await new Promise((resolve) => setTimeout(resolve, waitMs));
  }
}
