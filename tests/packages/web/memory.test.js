// Bad calls, and the life of what is in WebAssembly's memory.
import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "lope";
import { field, fromProject, lope, near, play, refused } from "./kit.js";

test("a bad argument is named, and changes nothing", (t) => {
  const world = field(t);
  const man = world.addMover();
  const hash = world.hash();
  for (const [call, message] of [
    [() => man.goTo([1, 2]), /'goal' must be a vector.*not an array of 2/],
    [() => man.goTo({ x: 1, z: 2 }), /not \{ x, z \}/],
    [() => man.goTo([NaN, 0, 0]), /goal/],
    [() => man.goTo([1, 0, 0], { partail: true }), /no option 'partail'/],
    [() => man.goTo([1, 0, 0], { stop: 1 }), /'stop' must be true or false/],
    [() => man.keepWith(field(t).addMover()), /'leader' is of another world/],
    [() => man.sequence([{ goto: [0, 0, 0] }]), /a step needs goTo/],
    [() => man.jump(1, { inair: true }), /no option 'inair'/],
    [() => man.jump("2"), /'height' must be a number, not "2"/],
    [() => world.addBox({ size: [1, 1, 1], centre: [0, 0, 0] }), /no option 'centre'/],
    [() => world.addBox({ size: [1, 1, 1], layers: 1.5 }), /'layers' must be a whole number/],
    [() => world.addBox({ size: [1, 1, 1], layers: 2 ** 32 }), /'layers' must be a whole number/],
    [() => world.addMesh({ vertices: [0, 0, 0], indices: [0, 0] }), /multiple of 3/],
    [() => world.addMesh({ vertices: [0, 0, 0], indices: [0, 0, 7] }), /7/],
    [() => world.addHeightField({ heights: [1, 2, 3], columns: 2 }), /whole rows/],
    [() => world.addMover({ settings: { mass: "9" } }), /'mass' must be a number/],
    [() => world.addGravity({ kind: "ball" }), /one of "sphere"/],
    [() => world.buildNavigation({ progressUser: 8 }), /no option 'progressUser'/],
    [() => lope.createWorld({ tickrate: 30 }), /no option 'tickrate'/],
  ])
    refused(call, "argument", message);
  assert.equal(world.hash(), hash);
});

test("what is removed or destroyed throws when it is used", () => {
  const world = lope.createWorld();
  const [man, dog, floor] = [world.addMover(), world.addMover(), world.addPlane()];
  man.remove();
  refused(() => man.position, "stale", /removed/);
  refused(() => man.jump(), "stale", /removed/);
  world.destroy();
  world.destroy();
  for (const use of [() => world.step(), () => world.poses([]), () => dog.speed, () => floor.name])
    refused(use, "stale", /destroyed/);
  assert.deepEqual([man.valid, dog.valid, world.destroyed], [false, false, true]);
});

test("a callback may throw or destroy its world, and may not otherwise call into it", (t) => {
  const world = field(t, { log: () => world.step() });
  refused(() => world.run("print 'a'"), "state", /'log' must not call into its world/);
  assert.equal(world.run("return 1"), 1);

  const before = lope.bytesInUse;
  const files = { "quit.lua": "return { update = function() host.quit() host.quit() end }" };
  const doomed = lope.createWorld({ files });
  doomed.addFunction("quit", "", () => doomed.destroy());
  doomed.addBehaviour("quit.lua");
  assert.deepEqual(doomed.advance(1), []);
  assert.equal(lope.bytesInUse, before);
});

test("arrays stay whole when the memory grows, also in the middle of a call", async () => {
  const world = (await load()).createWorld({ budget: 0 });
  world.addMover({ position: [1, 2, 3] });
  const { positions } = world.poses();
  const saved = world.save();
  world.addFunction("grow", "", () => ["x".repeat(4e6), world.run(`return #("y"):rep(6e7)`)]);
  assert.equal(world.run("local r = host.grow() return #r[1] + r[2]"), 64e6);
  near(positions, [1, 2, 3]);
  assert.deepEqual(world.restore(saved), []);
  near(world.poses().positions, [1, 2, 3]);
});

function busyWorld() {
  const world = lope.createWorld({ files: fromProject, keepDrawings: true, progress() {} });
  world.addFunction("list", "", () => [{ a: "b" }]);
  world.runScene("examples/horse/terrace.lua");
  const [horse] = world.movers;
  horse.follow(lope.path({ points: [0, 0, 0, 1, 0, 1] }));
  horse.send("a", world.run("return host.list()"));
  play(world, 0.1);
  world.route({ to: [1, 0, 1], tuning: { base: "examples/horse/horse.lua", mass: 9 } });
  horse.skinMatrices();
  horse.setModel("examples/horse/horse.glb");
  horse.joints();
  world.geometry();
  world.restore(world.save());
  assert.throws(() => world.addFunction("list", "", () => {}));
  assert.throws(() => horse.set({ gaits: [{ name: "a", speed: 1 }], mass: -1 }));
  assert.throws(() => world.addMesh({ file: "README.md" }));
  assert.throws(() => lope.createWorld({ budget: -1 }));
  return world;
}

test("a destroyed world leaves nothing behind", () => {
  busyWorld().destroy();
  const before = lope.bytesInUse;
  const world = busyWorld();
  assert.ok(lope.bytesInUse > before + 1e6);
  world.destroy();
  assert.equal(lope.bytesInUse, before);
});

test("WebAssembly that is missing or damaged is named", async () => {
  const message = /cannot load .*lope.wasm/;
  await assert.rejects(load({ wasm: new URL("lope.wasm", import.meta.url) }), { message });
  const whole = fromProject("src/hosts/web/package/dist/lope.wasm.xz");
  await assert.rejects(load({ wasm: whole.subarray(0, 1e5) }), { message });
  await assert.rejects(load({ wasm: Buffer.from("<!doctype html>") }), { message });
});
