import assert from "node:assert/strict";
import test from "node:test";
import { InputSampler, Predictor, Replica, stepCharacter, toSettings } from "tickwire";

import { assertNear, state, update } from "./support.js";

const DELAY_TICKS = 3; // Each way: a round trip of 100 ms.

/** A player on a flat floor, and a server that runs the same mover, in virtual time. */
class Walk {
  world = new Replica();
  sampler = new InputSampler();
  predictor = new Predictor();
  tick = 0;
  teleports = 0;
  up = [];
  down = [];
  server = {
    state: {
      position: [0, 0, 0],
      velocity: [0, 0, 0],
      carry: [0, 0, 0],
      grounded: true,
      groundNormal: [0, 1, 0],
      gravity: 10,
    },
    planes: [{ normal: [0, 1, 0], gap: 0, velocity: [0, 0, 0] }],
  };
  applied = { sequence: 0, move: [0, 0], look: [0, 0], buttons: 0 };

  /** Runs some ticks with one frame each, and returns where the avatar is drawn. */
  run(ticks, intent = {}) {
    for (let left = ticks; left > 0; --left) {
      this.serve();
      const now = ++this.tick / 60;
      if (this.down.length > DELAY_TICKS) {
        const next = { ...this.down.shift(), arrival: now };
        this.predictor.confirm(next);
        this.world.receive(next);
      }
      this.world.advance(now);
      this.sampler.set(intent, 0);
      for (const input of this.sampler.sample(now * (1 + 1e-9), 60)) {
        this.predictor.add(input);
        this.up.push(input);
      }
      this.predictor.draw(this.world, this.sampler.upcoming(), this.sampler.fraction, 1 / 60);
    }
    return [...this.world.find(1).pose.position];
  }

  serve() {
    if (this.up.length > DELAY_TICKS) this.applied = this.up.shift();
    this.server = stepCharacter(this.server, toSettings({}), this.applied, 1 / 60);
    const { planes, state: mover } = this.server;
    const header = { avatar: 1, lastInput: this.applied.sequence, mover: { ...mover, planes } };
    const body = state(1, mover.position[0], { teleports: this.teleports });
    const defined = new Map(this.tick === 0 ? [[1, { character: {} }]] : []);
    this.down.push(update(this.tick, [body], { header, defined }));
  }

  shift(x) {
    this.server.state.position = [x, 0, 0];
  }
}

test("one input goes a tick at any frame rate, and a pause is not made up", () => {
  for (const rate of [24, 60, 144]) {
    const sampler = new InputSampler();
    assert.deepEqual(sampler.sample(0, 60), []);
    sampler.set({}, 0);
    const frames = Array.from({ length: 10 * rate + 1 }, (_, frame) =>
      sampler.sample(frame / rate, 60),
    );
    assertNear(frames.flat().length, 600, 1);
    assert.ok(frames.flat().every(({ sequence }, index) => sequence === index + 1));
    assertNear(sampler.sample(1000, 60).length, 15, 1);
  }
});

test("a press shorter than a tick is sent once, aimed as it was", () => {
  const sampler = new InputSampler();
  sampler.set({}, 7);
  sampler.sample(0, 60);
  sampler.set({ buttons: 2, look: [1, 0] }, 7.5);
  sampler.set({ buttons: 0, look: [2, 0] }, 8);
  const sent = sampler
    .sample(0.04, 60)
    .map(({ buttons, look, viewTick }) => [buttons, look[0], viewTick]);
  assert.deepEqual(sent, [
    [2, 1, 7.5],
    [0, 2, 8],
  ]);
  assert.throws(() => sampler.set({ look: [NaN, 0] }, 0), /finite/);
});

test("true, for the buttons, is jump", () => {
  const sampler = new InputSampler();
  sampler.set({ buttons: false }, 0);
  assert.equal(sampler.upcoming().buttons, 0);
  sampler.set({ buttons: true }, 0);
  assert.equal(sampler.upcoming().buttons, 1);
});

test("a button that stays down is aimed at the newest picture", () => {
  const sampler = new InputSampler();
  sampler.set({}, 7);
  sampler.sample(0, 60);
  sampler.set({ buttons: 2 }, 7.5);
  sampler.saw(9);
  assert.deepEqual(
    sampler.sample(0.04, 60).map(({ viewTick }) => viewTick),
    [7.5, 9],
  );
});

test("the character moves on the frame of the press, and needs no correction", () => {
  const walk = new Walk();
  assertNear(walk.run(20), [0, 0, 0], 1e-9);
  assert.ok(walk.run(1, { move: [1, 0] })[0] > 0.01);
  assert.equal(walk.server.state.position[0], 0);
  for (let tick = 0; tick < 120; ++tick) {
    walk.run(1, { move: [1, 0], look: [tick / 20, 0], buttons: tick === 30 ? 1 : 0 });
    assert.ok(walk.predictor.prediction.correction < 1e-9);
  }
  assertNear(walk.run(60), walk.server.state.position, 1e-6);
});

test("a push from the server is glided over, and a teleport is not", () => {
  const walk = new Walk();
  walk.run(20);
  walk.shift(0.5);
  const [x] = walk.run(DELAY_TICKS + 1);
  assert.ok(x > 0 && x < 0.1);
  assertNear(walk.run(60), [0.5, 0, 0], 1e-3);
  walk.shift(1);
  ++walk.teleports;
  assertNear(walk.run(DELAY_TICKS + 1), [1, 0, 0], 1e-9);
});
