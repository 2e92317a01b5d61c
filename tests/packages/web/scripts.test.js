// Lua, and the files that a game keeps in memory.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { field, fromProject, near, ofKind, play, refused } from "./kit.js";

const ECHO = `return { on = { ping = function(mover, event) mover:emit("pong", event.data) end } }`;

function withBehaviour(t, text, options) {
  const files = new Map([
    ["ai/man.lua", `behaviours = { "mind.lua" }`],
    ["ai/mind.lua", text],
  ]);
  const world = field(t, { files, log() {}, ...options });
  return { files, world, add: () => world.addMover({ tuning: "ai/man.lua" }) };
}

test("an object goes to a behaviour and comes back whole", (t) => {
  const { world, add } = withBehaviour(t, ECHO);
  const man = add();
  const data = {
    list: [1, 2.5, "é🐎", true, [{ x: 1, y: 2, z: 3 }]],
    who: man,
    big: 2n ** 62n + 1n,
    scores: new Map([[man, 3]]),
    ["__proto__"]: { x: 1, y: 2, z: 3, w: 4 },
  };
  man.send("ping", data);
  const [pong] = ofKind(world.step(), "message");
  assert.deepEqual([pong.name, pong.data], ["pong", data]);
  assert.equal(pong.data.who, man);
  assert.equal(
    world.run("local a = ... return a.at:length() + #a.b", { at: { x: 3, y: 4, z: 0 }, b: [0, 0] }),
    7,
  );
});

test("what Lua cannot hold is refused", (t) => {
  const man = field(t).addMover();
  const loop = {};
  loop.self = loop;
  let bomb = [1];
  for (let depth = 0; depth < 30; depth++) bomb = [bomb, bomb];
  refused(() => man.send("a", loop), "argument", /'data' contains itself/);
  refused(() => man.send("a", bomb), "argument", /more than 65536 items/);
  refused(() => man.send("a", { f() {} }), "argument", /not a function/);
  refused(() => man.send("a", [new Date()]), "argument", /not a Date/);
  refused(() => man.send("a", "x\0y"), "argument", /zero character/);
});

test("a reload takes up an edit, and keeps the last good version of a broken file", (t) => {
  const { world, files, add } = withBehaviour(t, ECHO);
  const man = add();
  assert.deepEqual(world.reload(), []);
  files.set("ai/man.lua", "mass = 80");
  const [taken] = world.reload();
  assert.deepEqual(
    [taken.kind, taken.file, taken.data],
    ["reload", "ai/man.lua", ["behaviours", "mass"]],
  );
  files.set("ai/man.lua", "\nmass = = 90");
  const [fault] = world.reload();
  assert.deepEqual([fault.kind, fault.file, fault.line], ["error", "ai/man.lua", 2]);
  assert.equal(man.get("mass"), 80);
  assert.deepEqual(ofKind(world.step(), "error"), []);
  assert.throws(() => field(t, { files }).check("ai/man.lua"), { file: "ai/man.lua", line: 2 });
});

test("the sandbox ends an endless loop, a deep recursion and a hoard", (t) => {
  const text = "return { update = function() while true do pcall(error) end end }";
  const { world, add } = withBehaviour(t, text, { budget: 1e5 });
  const man = add();
  assert.match(ofKind(world.step(), "error")[0].message, /ai\/mind.lua:1: .*budget/);
  assert.equal(man.behaviour("mind").paused, true);
  const deep = `local function f() return (("a"):gsub(".", f)) end f()`;
  refused(() => world.run(deep), "script", /stack overflow/);
  const hoard = `local t = {} for i = 1, 99 do t[i] = ("x"):rep(1e5) .. i end`;
  assert.throws(() => field(t, { memoryLimit: 4e6 }).run(hoard), /memory/);
  assert.equal(world.run("return 6 * 7"), 42);
});

test("scripts call the game's functions, which may call the world, and may throw", (t) => {
  const text = `return { update = function(mover) mover:emit("got", host.twice("ab", { 1, 2 })) end }`;
  const { world, add } = withBehaviour(t, text);
  world.addFunction(
    "twice",
    "word: text, list: table, more: number?",
    (word, list, more, caller) => ({
      word: word + word,
      list,
      more,
      inner: world.run("return host.id(...)", caller.mover.get("mass")),
    }),
  );
  world.addFunction("id", "value: any", (value) => value);
  world.addFunction("fail", "", () => world.step());
  add();
  assert.deepEqual(ofKind(world.step(), "message")[0].data, {
    word: "abab",
    list: [1, 2],
    inner: 70,
  });
  world.addFunction("boom", "", () => {
    throw new Error("no sound card");
  });
  refused(() => world.run("\nhost.boom()"), "script", /run:2: .*no sound card/);
  refused(() => world.run("host.twice(1)"), "script", /word/);
});

test("params, state, plots, drawings, bindings and print reach the game", (t) => {
  const text = `return { params = { rate = 1 }, update = function(mover, dt, params, state)
    state.sum = (state.sum or 0) + params.rate
    lope.plot("sum", state.sum)
    lope.draw.line(mover.position, { 1, 2, 3 })
  end }`;
  const logged = [];
  const log = (...line) => logged.push(line);
  const { world, add } = withBehaviour(t, text, { keepDrawings: true, log });
  const [mind] = add().behaviours;
  mind.setParam("rate", 5);
  mind.set("sum", 100);
  assert.deepEqual(ofKind(world.step(), "error"), []);
  assert.equal(mind.get("sum"), 105);
  assert.deepEqual(
    world.plots().map(({ name, value }) => [name, value]),
    [["sum", 105]],
  );
  near(world.drawings()[0].to, [1, 2, 3]);
  world.run(`world:bind { whistle = "E" } print("hello")`);
  assert.deepEqual(world.bindings, [{ input: "whistle", control: "e" }]);
  assert.deepEqual(logged, [["info", "hello"]]);
});

test("a file gives the same as text, as bytes, with a mark, and as UTF-16 or UTF-32", (t) => {
  const text = '-- é🐎\r\nmass = #"é🐎" + 70\r\n';
  const bytes = Buffer.from(`junk${text}`).subarray(4);
  const marked = `\ufeff${text}`;
  const utf32 = Buffer.from(Uint32Array.from(marked, (letter) => letter.codePointAt(0)).buffer);
  for (const content of [text, bytes, marked, Buffer.from(marked, "utf16le"), utf32.swap32()]) {
    const world = field(t, { files: { "a.lua": content } });
    assert.equal(world.addMover({ tuning: "./a.lua" }).get("mass"), 76);
    refused(() => world.runScene("b.lua"), "file", /b.lua.*no such file/);
  }
});

test("a rigged GLB is posed on its legs, and its skin stands on the ground", (t) => {
  const world = field(t, { files: fromProject });
  const horse = world.addMover({ tuning: "examples/horse/horse.lua" });
  play(world, 1);
  const { joints, skin } = horse.model;
  assert.equal(horse.model, horse.model);
  assert.equal(horse.joints().length, 10 * joints.length);
  const rest = new Float32Array(joints.flatMap((joint) => [...joint.rest]));
  const matrices = horse.skinMatrices(rest);
  const heights = Array.from({ length: skin.positions.length / 3 }, (_, vertex) => {
    const [x, y, z] = skin.positions.subarray(3 * vertex);
    return [0, 1, 2, 3].reduce((sum, k) => {
      const m = matrices.subarray(16 * skin.joints[4 * vertex + k]);
      return sum + skin.weights[4 * vertex + k] * (m[1] * x + m[5] * y + m[9] * z + m[13]);
    }, 0);
  });
  near(Math.min(...heights), 0, 0.05);
  assert.ok(Math.max(...heights) > horse.get("height"));
  refused(() => horse.joints(rest.subarray(1)), "argument", /'clip' must be/);
});

/** A glTF file of one triangle at a height of 2 m, which LOPE_COMPRESS has packed in some mode. */
function packedTriangle(mode, width, describe) {
  writeFileSync("plain.bin", Float32Array.of(0, 2, 0, 9, 2, 0, 0, 2, 9));
  execFileSync(process.env.LOPE_COMPRESS, [mode, width, "plain.bin", "packed.bin"]);
  const bytes = readFileSync("packed.bin");
  const { primitive, accessor, view } = describe({ buffer: 0, byteLength: bytes.length });
  const json = {
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, ...primitive }] }],
    accessors: [{ componentType: 5126, count: 3, type: "VEC3", ...accessor }],
    bufferViews: [view],
    buffers: [{ uri: "packed.bin", byteLength: bytes.length }, { byteLength: 36 }],
  };
  return { "level.gltf": JSON.stringify(json), "packed.bin": bytes };
}

test("a glTF level under meshopt is read", (t) => {
  const files = packedTriangle("ATTRIBUTES", "12", (packed) => {
    const EXT_meshopt_compression = { ...packed, mode: "ATTRIBUTES", count: 3, byteStride: 12 };
    const view = { buffer: 1, byteLength: 36, extensions: { EXT_meshopt_compression } };
    return { accessor: { bufferView: 0 }, view };
  });
  const world = field(t, { files });
  world.addMesh({ file: "level.gltf" });
  near(world.raycast([1, 9, 1], [1, -9, 1]).distance, 7);
});

test("one under Draco, or one that is cut short, is refused with its cause", (t) => {
  const KHR_draco_mesh_compression = { bufferView: 0, attributes: { POSITION: 0 } };
  const primitive = { extensions: { KHR_draco_mesh_compression } };
  const files = packedTriangle("DRACO", "3", (view) => ({ primitive, view }));
  files["cut.gltf"] = files["level.gltf"].slice(0, 99);
  const world = field(t, { files });
  refused(() => world.addMesh({ file: "level.gltf" }), "file", /level.gltf.*needs Draco.*gltfpack/);
  refused(() => world.addMesh({ file: "cut.gltf" }), "file", /cut.gltf.*JSON/);
});
