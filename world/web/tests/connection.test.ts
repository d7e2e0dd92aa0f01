import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { Mirror } from "../src/model/mirror";
import { Streaming } from "../src/model/streaming";
import { Connection, Disconnected } from "../src/wire/connection";
import type { ClientMessage } from "../src/wire/generated";

/** A connection whose sockets, and whose requests over HTTP, are answered only when the test says. */
function connected(t: TestContext) {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const sockets: Socket[] = [];
  class Socket {
    static OPEN = 1;
    readyState = 0;
    sent: ClientMessage[] = [];
    onopen?: () => void;
    onmessage?: (event: { data: string }) => void;
    onclose?: (event: { code: number }) => void;
    constructor() {
      sockets.push(this);
    }
    send(text: string) {
      this.sent.push(JSON.parse(text));
    }
    close() {}
  }
  const real = globalThis.WebSocket;
  Object.assign(globalThis, { WebSocket: Socket });
  t.after(() => Object.assign(globalThis, { WebSocket: real }));
  const inquiries: { answer(): void; fail(): void }[] = [];
  t.mock.method(globalThis, "fetch", (_: string, { signal }: RequestInit) => {
    return new Promise<void>((answer, fail) => {
      inquiries.push({ answer, fail });
      signal?.addEventListener("abort", fail);
    });
  });
  const [connection, latest] = [new Connection("ws://world/ws"), () => sockets.at(-1) as Socket];
  const accept = () => {
    latest().readyState = Socket.OPEN;
    latest().onopen?.();
  };
  const say = (message: object) => latest().onmessage?.({ data: JSON.stringify(message) });
  const wait = async (seconds: number) => {
    for (let quarter = 0; quarter <= seconds * 4; quarter++) {
      t.mock.timers.tick(quarter && 250);
      await new Promise(setImmediate);
    }
  };
  const askTheTime = () => connection.ask({ type: "clock_request" }, "clock").catch((error) => error);
  connection.open();
  accept();
  return { connection, sockets, inquiries, latest, accept, say, wait, askTheTime };
}

test("a server that is held up is waited for, however long", async (t) => {
  const { connection, sockets, inquiries, say, wait, askTheTime } = connected(t);
  const asked = askTheTime();
  await wait(120);
  assert.equal(sockets.length, 1);
  assert.ok(connection.isOverdue.value);
  // Once it wakes, it may get to HTTP first.
  inquiries.at(-1)?.answer();
  await wait(2);
  say({ type: "clock" });
  await wait(60);
  assert.deepEqual([await asked, sockets.length, connection.isOverdue.value], [{ type: "clock" }, 1, false]);
});

test("a page that was busy reads what has come before it gives up", async (t) => {
  const { sockets, inquiries, say, wait, askTheTime } = connected(t);
  const asked = askTheTime();
  t.mock.timers.tick(60_000);
  inquiries.at(-1)?.answer();
  say({ type: "clock" });
  await wait(60);
  assert.deepEqual([await asked, sockets.length], [{ type: "clock" }, 1]);
});

for (const ending of ["answer", "fail"] as const)
  test(`a silent socket is replaced soon after HTTP is seen to ${ending}`, async (t) => {
    const { connection, sockets, inquiries, accept, say, wait, askTheTime } = connected(t);
    const lost = askTheTime();
    await wait(21);
    inquiries.at(-1)?.[ending]();
    await wait(6);
    assert.ok((await lost) instanceof Disconnected);
    assert.deepEqual([sockets.length, connection.isOverdue.value], [2, false]);
    accept();
    const asked = askTheTime();
    say({ type: "clock" });
    assert.deepEqual(await asked, { type: "clock" });
  });

test("a new socket is asked for each chunk once, however slow the greeting", async (t) => {
  const { connection, latest, accept, say, wait } = connected(t);
  const streaming = new Streaming(connection, new Mirror(), () => ({ X: 64, Y: 0, Z: 64 }), -1);
  const answer = async () => {
    say({ type: "chunk_snapshot", Chunk: { X: 0, Z: 0 } });
    await wait(0);
  };
  streaming.restart();
  latest().onclose?.({ code: 1006 });
  await wait(0.5);
  accept();
  // The request that was lost is tried again meanwhile.
  await wait(2);
  await answer();
  streaming.restart();
  await answer();
  assert.deepEqual(latest().sent, [{ type: "chunk_subscribe", Chunks: [{ X: 0, Z: 0 }] }]);
  assert.ok(streaming.isComplete);
});
