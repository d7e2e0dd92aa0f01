import { Room } from "@colyseus/core";
import { schema } from "@colyseus/schema";

const Destination = schema({ x: "float64", z: "float64" });
const State = schema({ destinations: { map: Destination } });

/** @typedef {{RequestId: string, Action: {Destination: {X: number, Z: number}}}} Move */

/** Notes where a body is going, and answers with what it has noted. Nothing is swept, saved or synced. */
export class MoveRoom extends Room {
  /** @override */
  state = new State();

  /** @override */
  onCreate() {
    this.patchRate = null;
    this.onMessage("move", (client, /** @type {Move} */ { RequestId, Action }) => {
      const destination = this.state.destinations.get(client.sessionId);
      if (destination === undefined) return;
      destination.x = Action.Destination.X;
      destination.z = Action.Destination.Z;
      client.send("result", { RequestId, Success: true, X: destination.x, Z: destination.z });
    });
  }

  /**
   * @override
   * @param {import("@colyseus/core").Client} client
   */
  onJoin(client) {
    this.state.destinations.set(client.sessionId, new Destination());
  }
}
