// Runs tests/*.test.ts, or those named, under Node's own runner.
import { spawnSync } from "node:child_process";
import { mkdtemp, readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const folder = fileURLToPath(new URL("../tests", import.meta.url));
const named = process.argv.slice(2);
const tests = (await readdir(folder)).filter(
  (name) => name.endsWith(".test.ts") && (named.length === 0 || named.includes(name.split(".")[0])),
);
if (tests.length === 0) throw new Error(`there is no test called ${named.join(" or ")}`);
const outdir = await mkdtemp(join(tmpdir(), "stillworld-web-"));
try {
  // As one program, so that three.js is bundled and loaded once.
  const outfile = join(outdir, "tests.mjs");
  await build({
    stdin: { contents: tests.map((name) => `import "./${name}";`).join("\n"), resolveDir: folder },
    outfile,
    bundle: true,
    platform: "node",
    format: "esm",
    sourcemap: "inline",
    sourcesContent: false,
  });
  const options = ["--enable-source-maps", "--test", "--test-reporter=spec"];
  process.exitCode = spawnSync(process.execPath, [...options, outfile], { stdio: "inherit" }).status ?? 1;
} finally {
  await rm(outdir, { recursive: true });
}
