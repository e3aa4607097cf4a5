import assert from "node:assert/strict";

export function assertNear(actual, expected, tolerance, what = "") {
  const gaps = [actual].flat().map((value, index) => Math.abs(value - [expected].flat()[index]));
  assert.ok(Math.max(...gaps) <= tolerance, `${what} ${actual} is not near ${expected}`);
}

/** Numbers from 0 to 1 that repeat with the seed. */
export function seeded(seed) {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

export function state(id, x, more = {}) {
  return { id, position: [x, 0, 0], rotation: [0, 0, 0, 1], teleports: 0, asleep: false, ...more };
}

/** A snapshot that arrives on time. A keyframe defines its bodies as unit spheres. */
export function update(tick, states = [], more = {}) {
  const define = ({ id }) => [id, { name: `b${id}`, shape: { sphere: { radius: 1 } } }];
  const defined = new Map(more.keyframe ? states.map(define) : []);
  const usual = { epoch: "1", tickRate: 60, arrival: tick / 60, removed: [], events: [] };
  return { ...usual, tick, states, defined, destroyed: [], ...more };
}

export const FLOOR = {
  name: "floor",
  motion: "static",
  shape: { box: { size: [40, 1, 40] } },
  position: [0, -0.5, 0],
};

/** The files of a small game, whose rules count and repeat what players say. */
export const GAME = {
  "game.json": {
    script: "game.lua",
    seats: 2,
    avatar: "walker",
    prefabs: { walker: { character: {}, position: [3, 1, 0] } },
    bodies: [FLOOR],
  },
  "game.lua": `
    local said = 0
    function on_message(player, type, data)
      said = said + 1
      world.setState{values = {said = said, last = data}}
      world.send{type = type, data = data}
    end`,
};
