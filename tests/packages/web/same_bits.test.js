// Each scene of tests/same_bits/workload, beside the native program LOPE_TRACE.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { test } from "node:test";
import { fromProject, lope, ofKind } from "./kit.js";

const rows = String(fromProject("tests/same_bits/workload")).match(/^[^#\n].*/gm);

function playsAlike(world, hashes, from, to) {
  for (let tick = from; tick < to; tick++) {
    assert.deepEqual(ofKind(world.step(), "error"), []);
    assert.equal(world.hash(), hashes[tick], `the hash first differs at tick ${tick + 1}`);
  }
}

for (const [scene, seed, rate, ticks] of rows.map((row) => row.split(/ +/))) {
  test(`${scene} with seed ${seed} has the native hash on every tick, and its snapshot`, (t) => {
    const file = resolve("native.snapshot");
    const words = ["1", scene, seed, rate, ticks, "save", file];
    const options = { cwd: process.env.LOPE_PROJECT, encoding: "utf8" };
    const lines = execFileSync(process.env.LOPE_TRACE, words, options).trim().split("\n");
    const hashes = lines.map((line) => line.split(" ")[1]);
    assert.equal(hashes.length, Number(ticks));

    const world = lope.createWorld({
      files: fromProject,
      seed: Number(seed),
      tickRate: Number(rate),
    });
    t.after(() => world.destroy());
    world.runScene(scene);
    const savedAt = ticks - Math.floor(ticks / 4);
    playsAlike(world, hashes, 0, savedAt);
    assert.ok(readFileSync(file).equals(world.save()), "the snapshots differ");
    world.step();
    world.restore(readFileSync(file), { exact: true });
    playsAlike(world, hashes, savedAt, ticks);
  });
}
