// A game in JavaScript alone. The answers come from geometry.
import assert from "node:assert/strict";
import { test } from "node:test";
import { field, lope, near, ofKind, play, refused } from "./kit.js";

const QUARTER_TURN = { x: 0, y: Math.SQRT1_2, z: 0, w: Math.SQRT1_2 };
const SQUARE = { vertices: [0, 0, 0, 1, 0, 0, 1, 0, 1, 0, 0, 1], indices: [0, 1, 2, 0, 2, 3] };

const down = (world, x, z, options) => world.raycast([x, 50, z], [x, -50, z], options);

test("each kind of solid is where it was put", (t) => {
  const world = field(t);
  world.addBox({ center: [10, 1, 0], size: [6, 2, 1], frame: QUARTER_TURN, material: "wood" });
  world.addSphere({ center: { x: 20, y: 0, z: 0 }, radius: 3 });
  world.addCapsule({ from: [30, 1, -2], to: [30, 1, 2], radius: 0.5 });
  world.addHull({ points: [-1, 0, -1, 1, 0, -1, 0, 0, 1, 0, 4, 0], position: [40, 0, 0] });
  const materials = { names: ["mud", "ice"], indices: [0, 1] };
  world.addMesh({ ...SQUARE, scale: 4, position: [50, 5, 0], materials });
  world.addHeightField({ heights: Float32Array.of(1, 3, 1, 3), columns: 2, position: [60, 0, 0] });
  const places = [
    [10, 2.5],
    [12, 0],
    [20, 0],
    [30, 1],
    [40, 0],
    [53, 1],
    [60.5, 0.5],
  ];
  near(
    places.map(([x, z]) => down(world, x, z).position.y),
    [2, 0, 3, 1.5, 4, 5, 2],
  );
  const found = [down(world, 10, 0), down(world, 53, 1), down(world, 51, 3)];
  assert.deepEqual(
    found.map((hit) => hit.material),
    ["wood", "mud", "ice"],
  );
  near(world.sweep([20, 10, 0], [20, 0, 0], { radius: 1 }).center, [20, 4, 0], 1e-4);
  assert.equal(world.raycast([0, 5, 0], [0, 9, 0]), undefined);
});

test("a turned solid has the rotation that it was given, and its geometry in its own space", (t) => {
  const world = field(t);
  const frame = { x: 0.1, y: 0.5, z: -0.5, w: 0.7 };
  const box = world.addBox({ center: [1, 2, 3], size: [4, 5, 6], frame });
  world.addMesh({ ...SQUARE, position: [9, 9, 9], frame, material: "ice" });
  near(box.drawn.rotation, frame);
  const [floor, crate, square] = world.geometry();
  assert.equal(crate.solid, box);
  near(floor.parts[0].normal, [0, 1, 0]);
  near(crate.parts[0].size, [4, 5, 6]);
  assert.equal(square.parts[0].material, "ice");
  near(square.parts[0].positions.sort(), [...Array(12).fill(0), ...Array(6).fill(1)]);
});

test("layers let a ray and a mover through", (t) => {
  const world = field(t);
  const glass = world.addBox({ center: [0, 1, -3], size: [20, 2, 1], layers: 2 });
  assert.equal(down(world, 0, -3).solid, glass);
  near(down(world, 0, -3, { collidesWith: 1 }).distance, 50);
  const man = world.addMover();
  const ghost = world.addMover({ position: [3, 0, 0], settings: { collides_with: 1 } });
  play(world, 3, () =>
    world.setInputs([man, ghost], { move: Float32Array.of(0, 0, -1, 0, 0, -1) }),
  );
  near(man.position.z, -2.5 + man.get("radius"), 0.03);
  assert.ok(ghost.position.z < -5);
});

test("a mask may be written with JavaScript's bit operators", (t) => {
  const world = field(t);
  const top = world.addBox({ center: [0, 1, -3], size: [20, 2, 1], layers: 1 << 31 });
  assert.equal(top.layers, 2 ** 31);
  assert.equal(down(world, 0, -3, { collidesWith: ~1 }).solid, top);
  near(down(world, 0, -3, { collidesWith: ~(1 << 31) }).distance, 50);
  assert.equal(world.sweep([0, 9, -3], [0, -9, -3], { radius: 1, collidesWith: ~1 }).solid, top);
  const settings = { collides_with: ~2 };
  for (const user of [world.addMover({ settings }), world.addCamera({ settings })])
    assert.equal(user.get("collides_with"), 2 ** 32 - 3);
  assert.throws(() => top.set({ layers: -0.5 }), /whole number/);
});

test("a likely slip names its cause, and an event can be logged as JSON", (t) => {
  const world = field(t);
  const mover = world.addMover();
  assert.throws(() => world.addMover("horse"), /the options must be an object/);
  assert.throws(() => mover.goTo([1, 0, 0], "trot"), /'options' must be an object/);
  assert.throws(
    () => world.addMover({ tuning: { behaviours: [] } }),
    /only be set in a tuning file/,
  );
  mover.emit("neigh");
  const [event] = JSON.parse(JSON.stringify(world.takeEvents()));
  assert.equal(event.mover, String(mover.id));
});

test("files may have the names that a bundler gives them", (t) => {
  const files = { "./ai/pup.lua": `base = "../dog.lua"`, "./dog.lua": "max_speed = 3" };
  assert.equal(field(t, { files }).addMover({ tuning: "ai/pup.lua" }).get("max_speed"), 3);
});

test("a platform is drawn under its rider between two ticks", (t) => {
  const world = field(t, { tickRate: 10 });
  const lift = world.addBox({ center: [0, 0.5, 0], size: [4, 1, 4] });
  const rider = world.addMover({ position: [0, 1, 0] });
  play(world, 1, () => lift.moveTo([lift.position.x + 0.2, 0.5, 0]));
  lift.moveTo([lift.position.x + 0.25, 0.5, 0]);
  world.advance(0.125);
  near(lift.position.x - lift.drawn.position.x, 0.75 * 0.1 * lift.velocity.x);
  near(rider.drawn.position.x - lift.drawn.position.x, rider.position.x - lift.position.x);
  assert.ok(lift.velocity.x > 1);
  assert.deepEqual(
    world.geometry().map(({ moving }) => moving),
    [false, true],
  );
});

test("a field, the game's own gravity and water act on a mover", (t) => {
  const gravityAt = (point, gravity) => (point.x > 90 ? [0, -1, 0] : gravity);
  const world = field(t, { gravityAt });
  const planet = world.addGravity({ kind: "sphere", center: [0, 50, 0], range: 20, name: "moon" });
  planet.set({ strength: 2 });
  near(world.gravityAt([5, 50, 0]), [-2, 0, 0]);
  assert.deepEqual([world.fields, planet.name, planet.get().range], [[planet], "moon", 20]);
  const pond = world.addVolume({ center: [30, 2, 0], extent: [9, 4, 9], water: true });
  const swimmer = world.addMover({ position: [30, 1, 0] });
  const feather = world.addMover({ position: [100, 30, 0] });
  assert.equal(ofKind(play(world, 2), "enter")[0].volume, pond);
  assert.equal(swimmer.mode, "swim");
  near(feather.position.y, 28, 0.05);
});

test("a route goes round a wall, and says why there is none", (t) => {
  const world = field(t);
  world.addBox({ center: [0, 1, -5], size: [10, 2, 0.2] });
  world.addBox({ center: [9, 2, 9], size: [4, 4, 4] });
  const man = world.addMover();
  assert.equal(world.route({ to: [0, 0, -10] }).reason, "no_surface");
  const surface = world.buildNavigation({
    range: 20,
    from: [
      [0, 0, 0],
      [9, 4, 9],
    ],
  });
  const shortest = 2 * Math.hypot(5 + man.get("radius"), 5);
  const { length } = world.route({ mover: man, to: [0, 0, -10] }).path;
  assert.ok(length > shortest && length < 1.1 * shortest);
  assert.equal(world.route({ to: [9, 4, 9] }).reason, "unreachable");
  const ladder = world.addLink({ from: [6, 0, 9], to: [8, 4, 9], kind: "ladder" });
  assert.equal(world.route({ to: [9, 4, 9] }).crossings[0].link, ladder);
  near(surface.nearest([1, 1, 1]), [1, 0, 1], 0.02);
  assert.ok(
    surface.regions().every((r) => r.corners.length > 2 && r.borders.length === r.corners.length),
  );
  assert.equal(world.loadNavigation(surface.save()).facts.nodeCount > 0, true);
  man.goTo([0, 0, -10]);
  assert.equal(ofKind(play(world, 8), "arrive")[0].mover, man);
  near(man.position, [0, 0, -10], man.get("arrive_radius"));
});

test("each order is carried out", (t) => {
  const world = field(t);
  const [walker, turner, chaser, escort, actor] = [0, 10, 20, 30, 40].map((x) =>
    world.addMover({ position: [x, 0, 0] }),
  );
  const halfCircle = lope.path({ to: [4, 0, 0], arriveFacing: [0, 0, 1], radius: 2 });
  near(halfCircle.length, 2 * Math.PI);
  near(lope.loadPath(halfCircle.save()).at(Math.PI).position, [2, 0, -2]);
  walker.follow(halfCircle);
  near(walker.path.length, halfCircle.length);
  turner.face([1, 0, 0]);
  chaser.goTo(turner, { within: 2 });
  escort.keepWith(actor, { offset: [2, 0, 0] });
  actor.sequence([
    { follow: [[40, 0, -3]] },
    { wait: "cue" },
    { emit: "line", data: { words: ["to", "be"] } },
    { jump: true },
    { goTo: [40, 0, -6], facing: [0, 0, -1] },
  ]);
  play(world, 3);
  assert.deepEqual([actor.order, actor.step, actor.limitedBy], ["sequence", 2, "wait"]);
  actor.send("cue");
  const events = play(world, 9);
  assert.deepEqual(ofKind(events, "message")[0].data, { words: ["to", "be"] });
  assert.equal(ofKind(events, "jump")[0].mover, actor);
  near(walker.position, [4, 0, 0], 0.3);
  near(turner.frame.forward, [1, 0, 0], 0.1);
  near(chaser.position, [12, 0, 0], 0.5);
  near(escort.position, [42, 0, -6], 0.6);
});

test("every fact of a mover can be read", (t) => {
  const world = field(t);
  const horse = world.addMover({ tuning: "horse", name: "Bess", user: { health: 3 } });
  play(world, 3, () => {
    horse.move([0, 0, -1]);
    horse.limitSpeed(1.25);
  });
  const facts = Object.getOwnPropertyDescriptors(
    Object.getPrototypeOf(Object.getPrototypeOf(horse)),
  );
  const absent = Object.keys(facts).filter((key) => horse[key] === undefined);
  assert.deepEqual(absent.sort(), [
    "currentOrder",
    "link",
    "material",
    "model",
    "order",
    "path",
    "wall",
  ]);
  near(horse.velocity, [0, 0, -1.25]);
  assert.deepEqual([horse.gait, horse.limitedBy, horse.grounded], ["walk", "limit_speed", true]);
  assert.equal(world.find("Bess").user.health, 3);
  assert.deepEqual(
    [horse.sees([0, 1, -20], { angle: 10 }), horse.sees([0, 1, 9], { angle: 90 })],
    [true, false],
  );
  near(horse.probe({ distance: 5 }).distance, 5);
  near(horse.spine(1).position.z - horse.spine(0).position.z, -horse.get("length"), 0.01);
  assert.equal(horse.feet().length, 12);
});

test("poses are the movers' own, as typed arrays", (t) => {
  const world = field(t);
  const man = world.addMover({ position: [1, 0, 2], facing: [-1, 0, 0] });
  const gone = world.addMover({ position: [9, 0, 9] });
  const cart = world.addMover({ tuning: { base: "cart", radius: 0.5 }, position: [5, 9, 6] });
  world.step();
  gone.remove();
  const poses = world.poses([man, gone, cart]);
  near(poses.positions, [1, 0, 2, 0, 0, 0, 5, 9, 6], 0.02);
  near(poses.rotations.subarray(0, 4), QUARTER_TURN);
  near(poses.velocities.subarray(6), [0, -9.81 / 60, 0]);
  near(poses.sizes, [0.35, 1.8, 0, 0, 0, 0, 0.5, 1.4, 3]);
  assert.deepEqual([...poses.grounded], [1, 0, 0]);
  assert.deepEqual(world.poses().movers, [man, cart]);
});

test("each setting can be set to what it reads as, and a bad one changes nothing", (t) => {
  const man = field(t).addMover();
  const dog = lope.tuning("dog");
  assert.deepEqual(
    Object.keys(dog),
    lope.settings.map(({ name }) => name),
  );
  man.set(dog);
  for (const { name } of lope.settings) assert.deepEqual(man.get(name), dog[name]);
  const lists = {
    gaits: [{ name: "hop", speed: 2, min_time: 1, footfalls: [0, 0, 0.5, 0.5] }],
    costs: { lava: false, mud: 3 },
  };
  man.set(lists);
  assert.deepEqual({ gaits: man.get("gaits"), costs: man.get("costs") }, lists);
  refused(() => man.set({ mass: 1, radus: 1 }), "argument", /radus.*radius/);
  refused(() => man.set({ mass: 1, radius: -1 }), "argument", /radius/);
  assert.equal(man.get("mass"), dog.mass);
  man.unset("mass");
  assert.equal(man.get("mass"), lope.tuning("biped").mass);
});

test("a camera follows its target, and turns a stick with it", (t) => {
  const world = field(t);
  const target = world.addMover();
  const camera = world.addCamera({ target, settings: { distance: 4 } });
  camera.set({ distance: 6, pitch: 0 });
  camera.orbit(90, 0);
  play(world, 3);
  near(camera.position.x, 6, 0.01);
  near(camera.input(0, 1), [-1, 0, 0]);
  const { x, y, z } = camera.position;
  const m = camera.viewMatrix;
  near(
    [0, 1, 2].map((row) => m[row] * x + m[4 + row] * y + m[8 + row] * z + m[12 + row]),
    [0, 0, 0],
  );
});

test("a restore brings back the same hash and the same objects", (t) => {
  const world = field(t);
  const man = world.addMover({ user: "mine" });
  man.goTo([5, 0, 5]);
  play(world, 0.5);
  const saved = world.save();
  play(world, 1);
  const hash = world.hash();
  man.remove();
  for (let count = 0; count < 600; count++) world.addMover().remove();
  world.step();
  assert.deepEqual(world.restore(saved), []);
  play(world, 1);
  assert.equal(world.hash(), hash);
  assert.equal(world.movers[0], man);
  refused(() => world.restore(saved.subarray(0, 40)), "file", /cut short/);
});

test("a predicted mover agrees with its server", (t) => {
  const worlds = [field(t), field(t)];
  const [client, server] = worlds.map((world) => world.addMover());
  client.setRole("predicted");
  server.setRole("authority", { client: true });
  play(worlds[0], 2, () => {
    server.readPacket(client.writePacket("input"));
    worlds[1].step();
    client.readPacket(server.writePacket("state"));
    client.move([1, 0, 0]);
  });
  assert.ok(client.network.agreed && server.position.x > 3);
});

test("a flock heeds only its members", (t) => {
  const world = field(t);
  const [sheep, east, west] = [0, 12, -12].map((x) => world.addMover({ position: [x, 0, 0] }));
  assert.ok(sheep.senseFlock({ members: [sheep, east] }).direction.x > 0);
  sheep.goAlong(sheep.senseFlock({ members: [sheep, west] }).direction);
  play(world, 1);
  assert.ok(sheep.position.x < -0.5 && sheep.order === "go_along");
});
