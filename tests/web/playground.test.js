// The playground in real Chromium. Run `scripts/playground --build` first, and name the native
// `lope` in LOPE_COMMAND. Tests wait for what the page shows, and never for a length of time.
import { unzipSync } from "fflate";
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { launch, serve } from "../packages/web/browser.js";
import { hall } from "./level.js";
import { Visitor } from "./visitor.js";

const root = fileURLToPath(new URL("../..", import.meta.url));
const lope = resolve(root, process.env.LOPE_COMMAND ?? "build/test/src/cli/lope");
const horse = readFileSync(join(root, "examples/horse/horse.glb"));

const server = await serve(join(root, "build"));
const site = new URL("playground/", server.url).href; // a sub-folder, as on most hosts
const browser = await launch();

// Loading the page is costly. The tests that need no browser profile of their own share this tab.
const endings = [];
const regular = await Visitor.arrive(browser, site, { after: (end) => endings.push(end) });
after(() => endings[0]().finally(() => Promise.all([browser.close(), server.close()])));

const arrive = (t, options) => Visitor.arrive(browser, site, t, options);

function assertNear(actual, expected, tolerance) {
  const off = Math.hypot(...actual.map((value, axis) => value - expected[axis]));
  assert.ok(off <= tolerance, `${actual} is not within ${tolerance} of ${expected}`);
}

const packed = (json) => `#link=${gzipSync(JSON.stringify(json)).toString("base64url")}`;
const linkTo = (files, more) =>
  packed({ version: 1, example: "horse-terrace", scene: "scene.lua", files, ...more });

/** The camera looks 30 degrees down, at a point 1 m above the walker's feet. */
const sceneWith = (line = "") => `return function(world)
  world:add_plane()
  local walker = world:add_mover { name = "walker", tuning = "walker.lua" }
  world:add_camera { target = walker, distance = 10, height = 1, pitch = -30, lag = 0 }
  ${line}
end`;
const tuningWith = (speed) => `behaviours = { "mind.lua" }\nmax_speed = ${speed}`;
const mindWith = (line) => `return { update = function(mover)\n  ${line}\nend }`;
const WALK = "mover:move { 0, 0, -1 }";
let visits = 0;

/** Opens a new link to a walker on a plane, who goes along -z at 2 m/s. */
async function walker(mind = WALK, line = "", more = {}) {
  const mark = `visit_${++visits}.lua`;
  const files = {
    "scene.lua": sceneWith(line),
    "walker.lua": tuningWith(2),
    "mind.lua": mindWith(mind),
  };
  await regular.page.goto(site + linkTo({ ...files, ...more, [mark]: "" }));
  await regular.sees("tabs", mark);
  await regular.settle();
  return regular;
}

/** Unpacks the download, and gives where the native command leaves the first mover. */
async function runDownload(visitor, t, scene, seconds) {
  const [download] = await Promise.all([
    visitor.page.waitForEvent("download"),
    visitor.press("Download"),
  ]);
  const folder = mkdtempSync(join(tmpdir(), "lope-"));
  t.after(() => rmSync(folder, { recursive: true }));
  for (const [name, bytes] of Object.entries(unzipSync(readFileSync(await download.path())))) {
    mkdirSync(dirname(join(folder, `${name}.`)), { recursive: true });
    if (!name.endsWith("/")) writeFileSync(join(folder, name), bytes);
  }
  const cwd = join(folder, download.suggestedFilename().replace(".zip", ""));
  const report = execFileSync(lope, ["run", scene, "--seconds", seconds], {
    cwd,
    encoding: "utf8",
  });
  return { cwd, end: /ends at \((.*?)\)/.exec(report)[1].split(",").map(Number) };
}

test("it opens on the rigged horse at a run, which gives up its errand for a click", async (t) => {
  const visitor = await arrive(t, { running: true });
  assert.equal(await visitor.text("name"), "horse");
  await visitor.playFor(0.1);
  await visitor.pause();
  await visitor.restart();
  assert.ok(parseFloat(await visitor.text("speed")) > 3);
  const { bay, grass } = await visitor.colours();
  assert.ok(bay > 0.01 && grass > 0.25, `${bay} of the view is horse, and ${grass} grass`);
  await visitor.sees("behaviours", "errand: galloping");
  await visitor.page.locator("#view").click({ position: { x: 20, y: 300 } });
  await visitor.step(3);
  assert.equal(await visitor.text("behaviours"), "errand: free");
  await visitor.write("errand.lua", "return { update = function() end }");
  await visitor.sees("behaviours", /^errand$/);
});

test("a click sends the mover to the ground under the pointer, and keys ride it", async () => {
  const visitor = await walker("");
  const { page } = visitor;
  // The middle row of the view meets the ground 12 m from the eye, and half its width spans tan(27.5) * 1.3.
  const { width, height } = await page.locator("#view").boundingBox();
  await page.locator("#view").click({ position: { x: 0.75 * width, y: height / 2 } });
  await visitor.step(300);
  const x = 6 * 1.3 * Math.tan((27.5 * Math.PI) / 180);
  assertNear(await visitor.position(), [x, 0, -Math.sqrt(3)], 0.1);

  await page.locator("#view").focus();
  await page.keyboard.down("w");
  await page.keyboard.press("p");
  await visitor.playFor(1);
  await page.keyboard.press("p");
  await page.keyboard.up("w");
  const [right, , z] = await visitor.position();
  assert.ok(z < -3 && Math.abs(right - x) < 0.6, `it rode to ${right}, ${z}`);
});

test("an edited tuning or behaviour shows without a restart, and an edited scene restarts", async () => {
  const visitor = await walker();
  await visitor.step(600);
  assert.equal(await visitor.text("speed"), "2.0 m/s");
  await visitor.write("walker.lua", tuningWith(3));
  await visitor.sees("output", "max_speed 2 -> 3");
  await visitor.step(60);
  assert.equal(await visitor.text("speed"), "3.0 m/s");

  await visitor.write(
    "mind.lua",
    mindWith(`${WALK} mover.steering:limit_speed(1) lope.plot("mood", 42)`),
  );
  await visitor.sees("output", "Reloaded mind.lua");
  await visitor.step(60);
  assert.equal(await visitor.text("speed"), "1.0 m/s");
  assert.equal(await visitor.text("limit"), "mind");
  assert.match(await visitor.text("plots"), /speed1mood42/);
  assert.ok((await visitor.time()) >= 12);

  await visitor.write("scene.lua", sceneWith("walker:teleport { 7, 0, 0 }"));
  await visitor.sees("position", "7.00, 0.00, 0.00");
  assert.equal(await visitor.time(), 0);
});

test("an error is marked on its line while the last good version plays on", async () => {
  const visitor = await walker();
  await visitor.step(600);
  const playsOn = async () => {
    const before = await visitor.position();
    await visitor.step(60);
    assertNear(await visitor.position(), [0, 0, before[2] - 2], 0.02);
  };
  for (const [file, wrong, good, line] of [
    ["walker.lua", tuningWith("= 9"), tuningWith(2), "max_speed = = 9"],
    ["walker.lua", tuningWith(-9), tuningWith(2), "max_speed = -9"],
    ["mind.lua", mindWith("if then"), mindWith(WALK), "  if then"],
    ["scene.lua", sceneWith("world:add_bax()"), undefined, "  world:add_bax()"],
  ]) {
    await visitor.write(file, wrong);
    assert.equal(await visitor.errorLine(file), line);
    await playsOn();
    if (!good) break;
    await visitor.write(file, good);
    await visitor.mended();
    await playsOn();
  }
  // After a reload of the page, the last good version is the original.
  await visitor.reload();
  assert.equal(await visitor.errorLine("scene.lua:5"), "  world:add_bax()");
  await visitor.step(60);
  await playsOn();
  await visitor.write("scene.lua", sceneWith());
  await visitor.mended();
});

test("an edit that fails in play gives way to the last good version, until it is mended", async () => {
  const visitor = await walker(`mover:move(require("way").get())`, "", {
    "way.lua": "return { get = function() return { 0, 0, -1 } end }",
  });
  const moves = async (way) => {
    await visitor.step(60);
    const before = await visitor.position();
    await visitor.step(60);
    const expected = before.map((metres, axis) => metres + way[axis]);
    assertNear(await visitor.position(), expected, 0.02);
  };
  const edit = async (file, text, news) => {
    await visitor.write(file, text);
    await visitor.sees("output div:last-child", news);
  };
  await moves([0, 0, -2]);
  // The module is at fault, though the error is in the behaviour.
  await edit("way.lua", "return {}", "Reloaded way.lua");
  await moves([0, 0, -2]);
  await visitor.sees("problems", /mind.lua:2.*last good version of way.lua plays on/s);
  await edit("walker.lua", tuningWith(3), "max_speed 2 -> 3");
  await moves([0, 0, -3]);

  await edit("way.lua", "return { get = function() return { 1, 0, 0 } end }", "Reloaded way.lua");
  await edit("mind.lua", mindWith(`mover:move(require("way").west())`), "Reloaded mind.lua");
  await moves([3, 0, 0]);
  assert.match(await visitor.errorLine("last good version of mind.lua"), /west/);
  await visitor.write("way.lua", "return { west = function() return { -1, 0, 0 } end }");
  await visitor.mended();
  await moves([-3, 0, 0]);
  assert.equal(await visitor.time(), 10);
});

test("with no good version a behaviour is paused, and a mend or a new file needs no restart", async () => {
  const visitor = await walker("mover:mov()", `world:add_mover { tuning = "walker.lua" }`);
  await visitor.step(60);
  await visitor.sees("behaviours", "mind: paused");
  assert.equal(await visitor.page.locator("#problems li").count(), 1);
  await visitor.write("mind.lua", mindWith(WALK));
  await visitor.mended();
  await visitor.step(60);
  assert.equal(await visitor.text("speed"), "2.0 m/s");

  await visitor.write("walker.lua", `behaviours = { "later.lua" }`);
  await visitor.sees("problems", "cannot read 'later.lua'");
  await visitor.add("later.lua", mindWith(""));
  await visitor.sees("behaviours", "later");
  await visitor.settle();
  await visitor.step(60);
  assert.equal(await visitor.time(), 3);
});

test("an error does not cover the line that is being typed", async () => {
  const visitor = await walker();
  await visitor.write("walker.lua", `${"\n".repeat(40)}max_speed =`);
  await visitor.errorLine("walker.lua:41");
  await visitor.page.waitForFunction(() => {
    const bottom = (selector) => document.querySelector(selector).getBoundingClientRect().bottom;
    return bottom(".cm-lintRange-error") <= bottom(".cm-scroller");
  });
});

test("the error of a file that is no longer used goes away", async () => {
  const visitor = await walker();
  await visitor.add("spare.lua", "return {{");
  await visitor.write("walker.lua", `behaviours = { "spare.lua" }`);
  await visitor.sees("problems", "spare.lua:1");
  await visitor.write("walker.lua", tuningWith(2));
  await visitor.mended();
});

test("an endless loop is stopped, also one that the budget cannot count", async () => {
  const visitor = await walker();
  await visitor.write("mind.lua", mindWith("while true do end"));
  await visitor.sees("output", "Reloaded");
  await visitor.step(1);
  assert.equal(await visitor.errorLine("budget"), "  while true do end");
  assert.doesNotMatch(await visitor.text("problems"), /--budget/);

  // Each comparison is one instruction, and reads 30 MB.
  await visitor.write(
    "mind.lua",
    mindWith(
      `local a = ("x"):rep(1e6) for _ = 1, 5 do a = a .. a end local b, c = a .. "b", a .. "b" while b == c do end`,
    ),
  );
  await visitor.mended();
  await visitor.press("Step");
  await visitor.sees("problems", "The simulation was stopped");
  await visitor.settle();
  await visitor.step(60);
  assert.equal(await visitor.text("speed"), "2.0 m/s");
  await visitor.write("mind.lua", mindWith(`${WALK} mover.steering:limit_speed(1)`));
  await visitor.mended();
  await visitor.settle();
  await visitor.step(60);
  assert.equal(await visitor.text("speed"), "1.0 m/s");
});

test("a step is one tick, and a rewind goes back to the same place with today's files", async () => {
  const visitor = await walker();
  await visitor.step(120);
  assert.equal(await visitor.time(), 2);
  const place = await visitor.position();
  await visitor.step(60);
  await visitor.write("walker.lua", tuningWith(4));
  await visitor.sees("output", "max_speed 2 -> 4");
  await visitor.press("Rewind");
  await visitor.seesBetween("time", 2, 2);
  assert.deepEqual(await visitor.position(), place);
  await visitor.page.getByRole("slider", { name: "Timeline" }).press("End");
  await visitor.seesBetween("time", 3, 3);
  await visitor.page.getByRole("slider", { name: "Timeline" }).press("Home");
  await visitor.seesBetween("time", 0, 0);
  await visitor.step(90);
  assert.equal(await visitor.text("speed"), "4.0 m/s");
  await visitor.page.locator("#view").focus();
  await visitor.page.keyboard.down("Backspace");
  await visitor.seesBetween("time", 0, 1);
  await visitor.page.keyboard.up("Backspace");
});

test("every example of the menu plays without an error", async (t) => {
  const visitor = regular;
  const size = visitor.page.viewportSize();
  await visitor.page.setViewportSize({ width: 320, height: 400 });
  t.after(() => visitor.page.setViewportSize(size));
  const titles = await visitor.page.locator("#menu a[href^='#example']").allTextContents();
  assert.ok(titles.length >= 19);
  for (const title of titles.slice(1)) {
    await visitor.choose(title);
    await visitor.step(60);
    assert.ok((await visitor.time()) >= 1, title);
    assert.equal(await visitor.text("problems"), "", title);
  }
});

test("edits and added files outlive a reload, reach other tabs, and can be reset", async (t) => {
  const visitor = await arrive(t);
  const tuning = `base = "pace.lua" behaviours = { "errand.lua" }`;
  const original = await visitor.source("horse.lua");
  const other = await Visitor.openTab(visitor.page.context(), site);
  await visitor.add("pace.lua", "max_speed = 1.25 -- 馬");
  await other.write("horse.lua", tuning);
  await other.page.close();
  await visitor.reload();
  assert.equal(await visitor.source("pace.lua"), "max_speed = 1.25 -- 馬");
  assert.equal(await visitor.source("horse.lua"), tuning);
  await visitor.seesBetween("speed", 1.2, 1.3);

  await visitor.press("Reset");
  await visitor.page.keyboard.press("Enter");
  await visitor.sees("saved", "as you type");
  await visitor.reload();
  assert.equal(await visitor.source("horse.lua"), original);
  assert.doesNotMatch(await visitor.text("tabs"), /pace/);
});

test("a link carries the files, and leaves the edits of the one who opens it", async () => {
  const visitor = regular;
  await visitor.choose("Rigged horse");
  await visitor.write(
    "horse.lua",
    `model = "horse.glb" behaviours = { "errand.lua" } max_speed = 2 -- é`,
  );
  const link = await visitor.link();
  assert.ok(link.length < 2000, "the example's own model is not carried");

  await visitor.write("horse.lua", `base = "horse" -- mine`);
  await visitor.page.goto(link);
  await visitor.sees("title", "Link");
  await visitor.seesBetween("speed", 2, 2);
  assert.match(await visitor.source("horse.lua"), /-- é$/);
  await visitor.write("horse.lua", `base = "dog" -- theirs, edited`);
  await visitor.choose(/^Rigged horse/);
  assert.equal(await visitor.source("horse.lua"), `base = "horse" -- mine`);
  await visitor.page.locator("#open-menu").click();
  await visitor.page.getByRole("link", { name: "terrace.lua" }).click();
  await visitor.sees("editor", "theirs, edited");
});

test("a damaged or oversized link is refused with its cause", async (t) => {
  const good = linkTo({ "scene.lua": sceneWith() });
  const visitor = await arrive(t, { address: good.slice(0, -9) });
  await visitor.sees("dialog-text", "damaged or cut short");
  await visitor.press("Close");
  const flipped = good.slice(0, 80) + (good[80] === "A" ? "B" : "A") + good.slice(81);
  for (const [address, cause] of [
    [flipped, "damaged"],
    [linkTo({ "scene.lua": " ".repeat(9e6) }), "more than 8 MB"],
    ["#link=%%%", "damaged"],
    [`#link=${"A".repeat(500_004)}`, "longer than"],
    [linkTo({ "scene.lua": "", "../up.lua": "" }), "name cannot hold"],
    [linkTo({}), "no scene"],
    [linkTo({ "scene.lua": "" }, { version: 2 }), "another version"],
    ["#example=unicorn", `no example named "unicorn"`],
  ]) {
    await visitor.page.goto(site + address);
    await visitor.page.getByRole("dialog").getByText(cause).waitFor();
    await visitor.press("Close");
    assert.equal(await visitor.text("title"), "Rigged horse");
  }
});

test("a link's text stays text, and its scripts are in the sandbox", async () => {
  const markup = "<i id=x>&amp;</i>";
  const mind = `local text = "${markup}"
    lope.draw.screen_text(text) lope.draw.text(mover, text) lope.plot(text, 1)`;
  const line = `world:add_mover { name = "${markup}", position = { 3, 0, 0 } }
    print("${markup}", os, io, load, debug)
    world:bind { ["${markup}"] = "e" }
    world:on_tick(function() error "${markup}" end)`;
  const visitor = await walker(mind, line);
  await visitor.step(2);
  await visitor.press("Next mover");
  for (const id of ["screen-text", "labels", "plots", "name", "output", "problems", "bindings"])
    await visitor.sees(id, markup);
  assert.equal(await visitor.page.locator("#x").count(), 0);
  assert.match(await visitor.text("output"), /(\snil){4}/);
});

test("dropped files become the animal and the level, and run under the native command", async (t) => {
  const visitor = await arrive(t, { address: "#example=rider-paddock" });
  const { page } = visitor;
  await visitor.step(1);
  await visitor.drop("broken.glb", horse.subarray(0, 5000));
  await visitor.sees("dialog-title", "broken.glb cannot be used");
  await visitor.press("Close");

  const before = await visitor.time();
  await visitor.drop("Bob's <pony>.GLB", horse);
  await visitor.press("Use as the animal");
  await visitor.sees("output", /Reloaded horse.lua.*model/);
  assert.equal(await visitor.time(), before);

  const chooser = page.waitForEvent("filechooser");
  await visitor.button("Use a GLB…").press("Enter");
  await (
    await chooser
  ).setFiles({ name: "hall.glb", mimeType: "model/gltf-binary", buffer: hall(3) });
  await visitor.sees("dialog-text", "It cannot be the animal");
  await page.keyboard.press("Enter");
  await visitor.sees("name", "animal");
  await visitor.sees("saved", "Saved");

  await visitor.reload();
  await visitor.step(120);
  const place = await visitor.position();
  assertNear(place, [100, 3, 100], 20);
  assert.equal(place[1], 3, "it is on the floor, and not on the roof");
  const { cwd, end } = await runDownload(visitor, t, "level.lua", "2");
  assert.deepEqual(end, place);
  assert.deepEqual(readFileSync(join(cwd, "Bob's _pony_.glb")), horse);
  assert.match(
    execFileSync(lope, ["check", "horse.lua"], { cwd, encoding: "utf8" }),
    /pony_.glb: 4 legs/,
  );
});

test("in a narrow window, Tab reaches every control, each in view, named and outlined", async (t) => {
  const visitor = await arrive(t, { viewport: { width: 320, height: 640 } });
  const { page } = visitor;
  const describe = () => {
    const focused = document.activeElement;
    const { left, right, width } = focused.getBoundingClientRect();
    const styles = [
      getComputedStyle(focused).outlineStyle !== "none",
      focused.id === "view" &&
        getComputedStyle(focused.parentElement, "::after").borderStyle === "solid",
      focused.isContentEditable &&
        getComputedStyle(document.querySelector(".cm-gutters")).boxShadow !== "none",
    ];
    const name = focused.ariaLabel ?? focused.textContent.trim();
    return focused === document.body
      ? undefined
      : {
          name,
          good: !!name && styles.includes(true) && width > 0 && left >= 0 && right <= innerWidth,
        };
  };
  const names = [];
  for (let presses = 0; presses < 30 && !names.at(-1)?.startsWith("3D view"); presses++) {
    await page.keyboard.press("Tab");
    const stop = await page.evaluate(describe);
    assert.ok(!stop || stop.good, stop?.name);
    if (stop) names.push(stop.name);
  }
  for (const name of [
    "Play",
    "Step",
    "Rewind",
    "Timeline",
    "errand.lua",
    "New file",
    "The text of horse.lua",
    "Examples",
    "Use a GLB",
    "Download",
    "Share",
    "Help",
    "3D view",
  ])
    assert.ok(
      names.some((other) => other.startsWith(name)),
      `${name} is not among ${names}`,
    );
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);

  await page.locator("#open-menu").press("Enter");
  for (const key of ["Tab", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await visitor.sees("name", "wolf");
});

// It builds anew, so it comes last.
test("the build serves itself on this machine", async (t) => {
  const builder = spawn(process.execPath, [join(root, "src/hosts/web/playground/build.js"), "any"]);
  t.after(() => builder.kill());
  const [said] = await Promise.race([once(builder.stdout, "data"), once(builder, "exit")]);
  const [url] = /http:\/\/127\.0\.0\.1:\d+\//.exec(said);
  assert.match(await (await fetch(url)).text(), /<title>Lope playground/);
  assert.match(await (await fetch(`${url}licences.txt`)).text(), /three\.js authors/);
});
