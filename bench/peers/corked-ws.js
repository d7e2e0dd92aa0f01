// Passes whatever comes to /source on to every other client, with one write for each batch.

import { WebSocketServer } from "ws";
import { announce, HOST } from "./announce.js";

const AS_TEXT = { binary: false };
const NEWLINE = 10;

/** @type {[import("ws").WebSocket, import("node:net").Socket][]} */
const watchers = [];

/** @param {Buffer} batch Messages, each ended by a newline. */
function publish(batch) {
  const messages = [];
  for (let at = 0; at < batch.length; ) {
    const end = batch.indexOf(NEWLINE, at);
    messages.push(batch.subarray(at, end));
    at = end + 1;
  }
  for (const [watcher, socket] of watchers) {
    socket.cork();
    for (const message of messages) watcher.send(message, AS_TEXT);
    socket.uncork();
  }
}

const server = new WebSocketServer({ host: HOST, port: 0 });
server.on("listening", () => announce(server.address()));
server.on("connection", (client, request) => {
  if (request.url === "/source") {
    client.on("message", (batch) => {
      publish(/** @type {Buffer} */ (batch));
      client.send("done");
    });
  } else {
    watchers.push([client, request.socket]);
  }
});
