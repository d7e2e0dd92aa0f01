// Bundles the client into the folder given, or else into static/.
import { readFile, rm, writeFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));
const outdir = process.argv[2] ?? `${root}static`;

await rm(outdir, { recursive: true, force: true });
const { metafile } = await build({
  absWorkingDir: root,
  entryPoints: { client: "src/main.tsx", "design-page": "src/pages/design-page.ts" },
  outdir,
  bundle: true,
  splitting: true,
  format: "esm",
  target: "es2022",
  minify: true,
  legalComments: "eof",
  logLevel: "warning",
  metafile: true,
});

// The libraries' licences ask to go wherever their code does.
const folders = Object.keys(metafile.inputs).flatMap(
  (path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? [],
);
const notices = [...new Set(folders)].sort().map(async (folder) => {
  const licence = await readFile(`${root}${folder}/LICENSE`, "utf8");
  return `${folder.split("node_modules/").at(-1)}\n\n${licence}`;
});
await writeFile(`${outdir}/licences.txt`, (await Promise.all(notices)).join("\n\n"));
