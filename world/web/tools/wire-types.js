// Turns the server's JSON Schema, on standard input, into the client's types.
import { writeFile } from "node:fs/promises";
import { json } from "node:stream/consumers";
import { compile } from "json-schema-to-typescript";

const types = await compile(await json(process.stdin), "Message", {
  bannerComment: "// Generated from the server's schema by `make lint`.",
  format: false,
  ignoreMinAndMaxItems: true,
  unreachableDefinitions: true,
});
await writeFile(new URL("../src/wire/generated.d.ts", import.meta.url), types);
