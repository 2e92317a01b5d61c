// The three.js example in Chromium, from the project that has installed the package: WEB_GAME.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { after, test } from "node:test";
import { build, createServer } from "vite";
import { launch, serve } from "./browser.js";

const root = process.env.WEB_GAME;
const project = process.env.LOPE_PROJECT;

const browser = await launch();
const server = await serve(root);
after(() => Promise.all([browser.close(), server.close()]));

/** The page's frames come only when it calls `playFrames`, and are half a second apart. */
function holdFrames() {
  let now = 0;
  let waiting = [];
  globalThis.requestAnimationFrame = (call) => waiting.push(call);
  globalThis.isWaiting = () => waiting.length > 0;
  globalThis.playFrames = (count) => {
    while (count-- > 0) {
      const due = waiting;
      waiting = [];
      now += 500;
      due.forEach((call) => call(now));
    }
  };
}

async function open(t, path, url = server.url) {
  const page = await browser.newPage({ viewport: { width: 640, height: 400 } });
  const faults = [];
  page.setDefaultTimeout(300_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("response", (reply) => reply.ok() || faults.push(reply.url()));
  page.on("request", (asked) => asked.url().startsWith(url) || faults.push(asked.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.addInitScript(holdFrames);
  await page.goto(url + path);
  return page;
}

const play = (page, frames) => page.evaluate((count) => globalThis.playFrames(count), frames);

async function openExample(t, path, url) {
  const page = await open(t, path, url);
  await page.waitForFunction(() => globalThis.isWaiting(), null, { polling: 100 });
  return page;
}

/** The mean place of the dogs' pixels, as a share of the canvas's width. */
function dogsOnScreen() {
  globalThis.playFrames(1);
  const { width, height } = document.querySelector("canvas");
  const pen = new OffscreenCanvas(width, height).getContext("2d");
  pen.drawImage(document.querySelector("canvas"), 0, 0);
  const { data } = pen.getImageData(0, 0, width, height);
  const places = [];
  for (let at = 0; at < data.length; at += 4)
    if (data[at] > 1.5 * data[at + 1]) places.push(((at / 4) % width) / width);
  return places.reduce((sum, place) => sum + place, 0) / places.length;
}

test("the example runs with no bundler, draws its dogs, and sends them where it is clicked", async (t) => {
  const page = await openExample(t, "index.html");
  assert.ok((await page.evaluate(dogsOnScreen)) < 0.3);
  await play(page, 14);
  await page.screenshot({ path: `${project}/build/packages/web-example.png` });
  await play(page, 36);
  assert.equal(await page.textContent("output"), "12 of 12 have arrived.");
  assert.ok((await page.evaluate(dogsOnScreen)) > 0.65);
  await page.mouse.click(170, 210);
  await play(page, 40);
  assert.ok((await page.evaluate(dogsOnScreen)) < 0.35);
});

const WALK = `export async function walk(load) {
  const world = (await load()).createWorld();
  world.addPlane();
  world.addMover({ tuning: "horse" }).goTo([3, 0, 1]);
  world.advance(5);
  return world.hash();
}`;
const WORKER = `import { load } from "lope";
import { walk } from "./walk.js";
walk(load).then(postMessage);`;
const WORKER_PAGE = `<link rel="icon" href="data:,"><script type="module">
new Worker(new URL("./worker.js", import.meta.url), { type: "module" }).onmessage = ({ data }) =>
  document.body.append(Object.assign(document.createElement("p"), { textContent: data }));
</script>`;

test("Vite bundles it with no warning, and the example runs", async (t) => {
  const files = { "walk.js": WALK, "worker.js": WORKER, "worker.html": WORKER_PAGE };
  for (const [name, text] of Object.entries(files)) writeFileSync(`${root}/${name}`, text);
  const warnings = [];
  const note = (message) => warnings.push(message);
  await build({
    root,
    base: "./",
    customLogger: { info() {}, warn: note, warnOnce: note, error: note },
    build: {
      minify: false,
      chunkSizeWarningLimit: Infinity,
      rollupOptions: { input: [`${root}/index.html`, `${root}/worker.html`] },
    },
  });
  assert.deepEqual(warnings, []);
  const page = await openExample(t, "dist/index.html");
  assert.ok((await page.evaluate(dogsOnScreen)) < 0.3);
});

test("a Web Worker gets the same hash as Node.js", async (t) => {
  const { load } = await import(`${root}/node_modules/lope/dist/lope.js`);
  const { walk } = await import(`${root}/walk.js`);
  const page = await open(t, "dist/worker.html");
  assert.equal(await page.textContent("p"), await walk(load));
});

test("the example runs under Vite's development server", async (t) => {
  const options = { host: "127.0.0.1", port: 0, hmr: false, watch: null };
  const vite = await createServer({ root, logLevel: "silent", server: options });
  await vite.listen();
  t.after(() => vite.close());
  const page = await openExample(t, "index.html", vite.resolvedUrls.local[0]);
  assert.ok((await page.evaluate(dogsOnScreen)) < 0.3);
});
