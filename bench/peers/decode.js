// Reads a line of base64 for each message that a client of the crowd's room was sent, and prints what
// Colyseus's own client makes of them: where everybody that it sees is.

import { text } from "node:stream/consumers";
import { Protocol, SchemaSerializer } from "@colyseus/sdk";

const serializer = new SchemaSerializer();
for (const line of (await text(process.stdin)).split("\n")) {
  const message = Buffer.from(line, "base64");
  if (message[0] === Protocol.JOIN_ROOM) {
    // The schema follows two counted strings: a token, and the serializer's name.
    const nameAt = 2 + message[1];
    serializer.handshake(message, { offset: nameAt + 1 + message[nameAt] });
  } else if (message[0] === Protocol.ROOM_STATE) {
    serializer.setState(message, { offset: 1 });
  } else if (message[0] === Protocol.ROOM_STATE_PATCH) {
    serializer.patch(message, { offset: 1 });
  }
}
console.log(JSON.stringify(serializer.getState().bodies ?? {}));
