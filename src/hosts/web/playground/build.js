// Builds the playground into build/playground. With a port or "any" as its argument, it then serves it.
import { build, context } from "esbuild";
import { zipSync } from "fflate";
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const here = dirname(fileURLToPath(import.meta.url));
const root = join(here, "../../../..");
const out = join(root, "build/playground");
const wasm = fileURLToPath(import.meta.resolve("lope/lope.wasm.xz"));

const common = { bundle: true, format: "esm", absWorkingDir: root };

/** Node.js 20 cannot import TypeScript by itself. */
async function importSource(file) {
  const { outputFiles } = await build({ ...common, entryPoints: [join(here, file)], write: false });
  return import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
}

const filesIn = (folder) =>
  readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ name }) => name);

async function packExamples() {
  const { EXAMPLES } = await importSource("src/project/catalogue.ts");
  const { filesNamedFrom } = await importSource("src/project/files.ts");
  mkdirSync(join(out, "examples"));
  for (const { id, folder, scene } of EXAMPLES) {
    const from = join(root, "examples", folder);
    const files = new Map(filesIn(from).map((name) => [name, readFileSync(join(from, name))]));
    if (!files.has(scene)) throw new Error(`examples/${folder} has no ${scene}`);
    const named = [...filesNamedFrom(scene, files)].map((name) => [name, files.get(name)]);
    // A fixed time makes every build the same.
    const zip = zipSync(Object.fromEntries(named), { level: 9, mtime: "2000-01-01" });
    writeFileSync(join(out, "examples", `${id}.zip`), zip);
  }
}

/** The licences of Lope, and of each package that is in the bundles. */
function writeLicences(inputs) {
  const packages = inputs.map((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0]);
  const folders = [...new Set(packages.filter(Boolean))].map((path) => join(root, path));
  const texts = [root, dirname(wasm), ...folders].flatMap((folder) => {
    const name = folder.split("node_modules/")[1] ?? "lope";
    return filesIn(folder)
      .filter((file) => /licen[cs]e|notice/i.test(file))
      .map((file) => `==== ${name}\n\n${readFileSync(join(folder, file), "utf8")}`);
  });
  writeFileSync(join(out, "licences.txt"), texts.join("\n"));
}

rmSync(out, { recursive: true, force: true });
cpSync(join(here, "static"), out, { recursive: true });
cpSync(wasm, join(out, "lope.wasm.xz"));
await packExamples();
const { metafile } = await build({
  ...common,
  entryPoints: { main: join(here, "src/main.ts"), worker: join(here, "src/simulation/worker.ts") },
  outdir: out,
  minify: true,
  external: ["node:*", "module"],
  legalComments: "none",
  metafile: true,
});
writeLicences(Object.keys(metafile.inputs));

const [port] = process.argv.slice(2);
if (port) {
  const server = await context({});
  const served = await server.serve({
    servedir: out,
    host: "127.0.0.1",
    ...(port !== "any" && { port: Number(port) }),
  });
  console.log(`Open http://127.0.0.1:${served.port}/ in a browser. Ctrl+C stops the server.`);
}
