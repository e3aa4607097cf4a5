// Drives the WebAssembly module through its entry, as a page would. It needs scripts/build-wasm.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

const bytes = readFileSync(new URL("../../build/wasm/bin/physics.wasm", import.meta.url));
const { instance } = await WebAssembly.instantiate(bytes);
const physics = instance.exports;
physics._initialize();

const Shape = {
  box: 0,
  sphere: 1,
  capsule: 2,
  cylinder: 3,
  hull: 4,
  mesh: 5,
  field: 6,
  compound: 7,
};
const Motion = { dynamic: 0, static: 1, kinematic: 2 };
const upright = [0, 0, 0, 1];

function call(name, parameters, row = []) {
  const numbers = row.flat();
  const address = physics.row(numbers.length);
  new Float64Array(physics.memory.buffer, address, numbers.length).set(numbers);
  const result = physics[name](...parameters);
  const error = physics.take_error();
  if (!error) return result;
  const text = new Uint8Array(physics.memory.buffer, error);
  throw new Error(new TextDecoder().decode(text.subarray(0, text.indexOf(0))));
}

function read(name, ...parameters) {
  const length = call(name, parameters);
  return [...new Float64Array(physics.memory.buffer, physics.row_data(), length)];
}

const shape = (kind, ...row) => call("new_shape", [kind], row);
const spawn = (world, made, ...row) => call("spawn", [world, made], row);
const position = (world, id) => read("state", world, id).slice(1, 4);
const near = (value, expected, within) =>
  assert.ok(Math.abs(value - expected) <= within, `${value} is not ${expected}`);

function run(world, ticks) {
  for (let tick = 0; tick < ticks; tick++) physics.step(world);
}

function worldWithFloor(floor = shape(Shape.box, [40, 0.002, 40])) {
  const world = call("new_world", []);
  spawn(world, floor, Motion.static);
  return world;
}

test("the module is small and imports nothing", () => {
  assert.deepEqual(WebAssembly.Module.imports(new WebAssembly.Module(bytes)), []);
  assert.ok(gzipSync(bytes, { level: 9 }).length <= 300_000);
});

test("a body falls along the parabola of its world's gravity", () => {
  const world = call("new_world", [], [30, [0, -2, 0]]);
  const id = spawn(world, shape(Shape.sphere), undefined, [0, 5, 0], upright, [3, 0, 0]);
  run(world, 30);
  const [count, ...state] = read("take_report", world);
  assert.deepEqual([count, state[0], state.length], [1, id, 16]);
  near(state[1], 3, 1e-4);
  near(state[2], 4, 1e-4);
  physics.delete_world(world);
});

test("every solid comes to rest on every ground", () => {
  const corners = [-1, 1].flatMap((x) => [-1, 1].flatMap((y) => [x, y / 2, -1, x, y / 2, 1]));
  const ball = shape(Shape.sphere, 0.5);
  const solids = [
    shape(Shape.box, [1, 1, 1]),
    shape(Shape.capsule, 0.5, 1),
    shape(Shape.cylinder, 1, 1),
    shape(Shape.hull, corners),
    shape(Shape.compound, ball, [-1, 0, 0], upright, ball, [1, 0, 0], upright),
  ];
  const triangle = shape(Shape.mesh, 9, [-90, 0, -50, 90, 0, -50, 0, 0, 90], [0, 1, 2]);
  for (const ground of [undefined, triangle, shape(Shape.field, 2, 2, 50, [0, 0, 0, 0])]) {
    const world = worldWithFloor(ground);
    const ids = solids.map((solid, i) => spawn(world, solid, Motion.dynamic, [4 * i, 1, 0]));
    run(world, 120);
    for (const id of ids) near(position(world, id)[1], 0.5, 0.005);
  }
});

test("a joint holds until its body is removed, which is reported", () => {
  const world = call("new_world", []);
  const id = spawn(world, shape(Shape.sphere, 0.1), Motion.dynamic, [2, 0, 0]);
  const [ball, jointBroken] = [1, 4];
  const joint = call("add_joint", [world], [ball, id]);
  run(world, 20);
  near(Math.hypot(...position(world, id)), 2, 0.01);
  assert.ok(position(world, id)[1] < -0.3);
  call("remove", [world, id]);
  assert.deepEqual(read("take_report", world).slice(0, 5), [0, jointBroken, 0, 0, joint]);
});

test("a character walks where it is steered", () => {
  const world = worldWithFloor();
  const id = spawn(world, shape(Shape.capsule, 0.4, 1.8), Motion.kinematic, [0, 0.91, 0]);
  call("set_mover", [world, id, 1], [2]);
  call("steer", [world, id], [[1, 0]]);
  run(world, 120);
  near(position(world, id)[0], 4, 0.1);
});

test("a car drives on, and does so again after a restore", () => {
  const world = worldWithFloor();
  const id = spawn(world, shape(Shape.box, [1.8, 0.6, 4]), Motion.dynamic, [0, 1, 0]);
  call("set_mover", [world, id, 3]);
  call("steer", [world, id], [[0.2, -1]]);
  run(world, 30);
  const saved = physics.save(world, 0);
  run(world, 90);
  const hash = physics.hash(world);
  assert.ok(position(world, id)[2] < -3);

  physics.restore(world, saved);
  assert.notEqual(physics.hash(world), hash);
  run(world, 90);
  assert.equal(physics.hash(world), hash);
  physics.delete_save(saved);
});

test("a failure is named, and the module goes on", () => {
  const world = worldWithFloor();
  const hash = physics.hash(world);
  // More failures than the stack could hold, if each left its frames on it.
  for (let i = 0; i < 20_000; i++) assert.throws(() => call("remove", [world, 7]));
  assert.throws(() => shape(Shape.hull, [0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0]), /no volume/);
  assert.equal(physics.hash(world), hash);
});
