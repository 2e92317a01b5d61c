// A pack of dogs finds its way round a wall and up some stairs. Lope moves them, and three.js draws.
import { load } from "lope";
import * as THREE from "three";

const lope = await load();
const world = lope.createWorld();

world.addBox({ center: [0, -0.5, 0], size: [30, 1, 22], material: "grass" });
world.addBox({ center: [-2, 0.75, 3], size: [0.6, 1.5, 14], material: "stone" });
for (let step = 1; step <= 5; step++) {
  const size = [12 - step, 0.15 * step, 12 - step];
  world.addBox({ center: [8, size[1] / 2, 3], size, material: "stone" });
}

const dogs = Array.from({ length: 12 }, (_, index) =>
  world.addMover({ tuning: "dog", position: [-12 + 2 * (index % 4), 0, 2 * (index >> 2)] }),
);
world.buildNavigation({ tuning: "dog" });

let arrived = 0;

function sendTo({ x, y, z }) {
  arrived = 0;
  dogs.forEach((dog, index) => {
    const place = [x + 1.6 * (index % 4) - 2.4, y, z + 1.6 * (index >> 2) - 1.6];
    dog.goTo(place, { gait: "trot", partial: true, within: 0.6 });
  });
}
sendTo({ x: 8, y: 0.75, z: 3 });

// ---- Drawing ----

const renderer = new THREE.WebGLRenderer({ antialias: true });
document.body.append(renderer.domElement);
const scene = new THREE.Scene();
scene.background = new THREE.Color("#cfe3f2");
const sun = new THREE.DirectionalLight("white", 2);
sun.position.set(-4, 8, 3);
scene.add(sun, new THREE.HemisphereLight("white", "#556644", 1.2));
const camera = new THREE.PerspectiveCamera(40);
camera.position.set(0, 20, 24);
camera.lookAt(0, 0, 1);

const paint = (color) => new THREE.MeshLambertMaterial({ color });

// The level is drawn from the shapes that the dogs collide with.
for (const { solid, parts } of world.geometry()) {
  const [{ size, material }] = parts;
  const box = new THREE.BoxGeometry(size.x, size.y, size.z);
  const mesh = new THREE.Mesh(box, paint(material === "grass" ? "#7fae5c" : "#b9b4ac"));
  mesh.position.copy(solid.drawn.position);
  scene.add(mesh);
}

// A body faces -z. The cone is 1 m each way, and `sizes` fits it to each dog.
const cone = new THREE.ConeGeometry(0.5, 1).rotateX(-Math.PI / 2).translate(0, 0.5, 0);
const bodies = new THREE.InstancedMesh(cone, paint("#a5542a"), dogs.length);
bodies.frustumCulled = false;
scene.add(bodies);
const body = new THREE.Object3D();

function drawDogs() {
  const { positions, rotations, sizes } = world.poses(dogs);
  for (let index = 0; index < dogs.length; index++) {
    const [radius, height, length] = sizes.subarray(3 * index);
    body.position.fromArray(positions, 3 * index);
    body.quaternion.fromArray(rotations, 4 * index);
    body.scale.set(2 * radius, height, length);
    body.updateMatrix();
    bodies.setMatrixAt(index, body.matrix);
  }
  bodies.instanceMatrix.needsUpdate = true;
}

function resize() {
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
addEventListener("resize", resize);
resize();

renderer.domElement.addEventListener("click", ({ clientX, clientY }) => {
  const far = new THREE.Vector3((2 * clientX) / innerWidth - 1, 1 - (2 * clientY) / innerHeight, 1);
  const hit = world.raycast(camera.position, far.unproject(camera));
  if (hit) sendTo(hit.position);
});

let last;
renderer.setAnimationLoop((now) => {
  const events = world.advance((now - (last ?? now)) / 1000);
  last = now;
  arrived += events.filter(({ kind }) => kind === "arrive").length;
  document.querySelector("output").value = `${arrived} of ${dogs.length} have arrived.`;
  drawDogs();
  renderer.render(scene, camera);
});
