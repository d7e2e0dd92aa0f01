import { Room } from "@colyseus/core";

/** Broadcasts each of a batch of deltas, which come already encoded, to everybody but their sender. */
export class FanoutRoom extends Room {
  /** @override */
  onCreate() {
    this.onMessage("publish", (client, /** @type {Uint8Array[]} */ deltas) => {
      for (const delta of deltas) this.broadcastBytes("delta", delta, { except: client });
      client.send("done");
    });
  }
}
