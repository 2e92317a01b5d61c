// What the tests of the installed package share. LOPE_PROJECT is the checkout.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { load } from "lope";

export const lope = await load();

/** The checkout's files, as a world's `files`. */
export function fromProject(path) {
  const file = resolve(process.env.LOPE_PROJECT, path);
  return existsSync(file) ? readFileSync(file) : undefined;
}

/** A world with a floor, which is destroyed after the test. */
export function field(test, options) {
  const world = lope.createWorld(options);
  test.after(() => world.destroy());
  world.addPlane();
  return world;
}

/** Steps for so many seconds, and gives all the events. */
export function play(world, seconds, eachTick = () => {}) {
  return Array.from({ length: Math.round(seconds * world.tickRate) }, () => {
    eachTick();
    return world.step();
  }).flat();
}

export const ofKind = (events, kind) => events.filter((event) => event.kind === kind);

const numbers = (value) => (typeof value === "number" ? [value] : Object.values(value));

/** For numbers, vectors and arrays. */
export function near(actual, expected, tolerance = 1e-6) {
  const [got, wanted] = [actual, expected].map(numbers);
  const close = wanted.every((each, index) => Math.abs(got[index] - each) <= tolerance);
  assert.ok(
    close && got.length === wanted.length,
    `${got} is not within ${tolerance} of ${wanted}`,
  );
}

export const refused = (call, code, message) =>
  assert.throws(call, { name: "LopeError", code, message });
