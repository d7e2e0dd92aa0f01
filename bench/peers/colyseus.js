// A Colyseus server with a room for each benchmark.

import { createServer } from "node:http";
import { Server } from "@colyseus/core";
import { Encoder } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { announce, HOST } from "./announce.js";
import { CrowdRoom } from "./crowd-room.js";
import { FanoutRoom } from "./fanout-room.js";
import { MoveRoom } from "./move-room.js";

// Every view's patch is written to one buffer, which Colyseus asks to have sized in advance.
Encoder.BUFFER_SIZE = 1 << 20;

const http = createServer();
// No pings, since a client sits idle while another server has its turn.
const transport = new WebSocketTransport({ server: http, pingInterval: 0, maxPayload: 1 << 16 });
const server = new Server({ transport, greet: false, gracefullyShutdown: false });
server.define("crowd", CrowdRoom);
server.define("fanout", FanoutRoom);
server.define("move", MoveRoom);
await server.listen(0, HOST);
announce(http.address());
