import assert from "node:assert/strict";
import test from "node:test";
import { Inbox, RenderClock, Replica } from "tickwire";

import { assertNear, seeded, state, update } from "./support.js";

const FIRST = { keyframe: true, first: true };
const ids = (bodies) => bodies.map(({ id }) => id);

/** The world `alpha` of a tick after the last of these arrived. */
function drawn(updates, alpha, world = new Replica()) {
  for (const next of updates) world.receive(next);
  world.advance(updates.at(-1).arrival + alpha / 60);
  return world;
}

test("latest draws between the last two snapshots, and none draws the newest", () => {
  const updates = [update(10, [state(1, 0)], FIRST), update(11, [state(1, 4)])];
  const world = drawn(updates, 0.25);
  assertNear([world.fromTick, world.toTick, world.alpha], [10, 11, 0.25], 1e-9);
  assertNear(world.find("b1").pose.position, [1, 0, 0], 1e-9);
  assert.deepEqual(drawn(updates, 100).find(1).pose.position, [4, 0, 0]);
  assert.deepEqual(drawn(updates, 0, new Replica("none")).find(1).pose.position, [4, 0, 0]);
});

test("the game is told once that a reconnect cost it events", () => {
  const world = drawn([update(10, [state(1, 0)], FIRST)], 0, new Replica("none"));
  assert.equal(world.missedEvents, false);
  assert.equal(drawn([update(90, [state(1, 0)], FIRST)], 0, world).missedEvents, true);
  assert.equal(drawn([update(91, [])], 0, world).missedEvents, false);
});

test("a body that comes and goes between two frames leaves no values behind", () => {
  const set = (id) => ({ tick: 12, state: { player: 0, body: { id }, values: { hp: 1 } } });
  const updates = [update(10, [state(1, 0)], FIRST), update(14, [], { events: [set(1), set(2)] })];
  const { game } = drawn(updates, 100);
  assert.deepEqual([game.bodyValues(1), game.bodyValues(2)], [{ hp: 1 }, {}]);
});

test("rotations go the short way at an even rate", () => {
  const turned = (angle, sign) => [0, sign * Math.sin(angle / 2), 0, sign * Math.cos(angle / 2)];
  const to = state(1, 0, { rotation: turned(2, -1) });
  const world = drawn([update(1, [state(1, 0)], FIRST), update(2, [to])], 0.25);
  assertNear(world.find(1).pose.rotation, turned(0.5, 1), 1e-9);
});

test("a teleported body is never drawn on its way", () => {
  const world = drawn(
    [update(1, [state(1, 0)], FIRST), update(2, [state(1, 0.5, { teleports: 1 })])],
    0.5,
  );
  assert.deepEqual(world.find(1).pose.position, [0.5, 0, 0]);
});

test("a respawned avatar is the player's from the moment that it is defined", () => {
  const owned = (id) => new Map([[id, { player: 7 }]]);
  const world = drawn([update(1, [state(1, 0)], { ...FIRST, defined: owned(1) })], 0);
  assert.equal(world.avatarOf(7).id, 1);
  drawn([update(2, [state(2, 5)], { removed: [1], defined: owned(2) })], 0.5, world);
  assert.deepEqual([ids(world.defined), world.avatarOf(7).id], [[2], 2]);
  drawn([update(3, [], { removed: [2] })], 0.5, world);
  assert.equal(world.avatarOf(7), undefined);
});

test("a sleeper ends on its resting pose, and is then left out", () => {
  const world = drawn(
    [update(1, [state(1, 0)], FIRST), update(2, [state(1, 1, { asleep: true })])],
    0.5,
  );
  assert.deepEqual(ids(drawn([update(3)], 0.5, world).moved), [1]);
  assert.deepEqual(world.find(1).pose.position, [1, 0, 0]);
  assert.deepEqual(drawn([update(4)], 0.5, world).moved, []);
});

test("a keyframe drops what it leaves out, and a new epoch everything", () => {
  const world = drawn([update(50, [state(1, 0), state(2, 0)], FIRST)], 0);
  drawn([update(90, [state(2, 0)], { keyframe: true, defined: new Map() })], 0, world);
  assert.deepEqual([world.removed, world.defined], [[1], []]);
  drawn([update(3, [state(2, 7)], { ...FIRST, epoch: "2", arrival: 2 })], 0, world);
  assert.deepEqual([world.removed, ids(world.defined), ids(world.moved)], [[2], [2], [2]]);
  assert.deepEqual([world.renderTick, world.find(2).pose.position], [3, [7, 0, 0]]);
});

test("events and state wait for the picture", () => {
  const events = [{ tick: 2, state: { player: 0, values: { score: 1 } } }];
  const world = drawn([update(1, [], FIRST), update(2, [], { events })], 0.9);
  assert.deepEqual([world.events, world.game.values], [[], {}]);
  drawn([update(3)], 0, world);
  assert.deepEqual([world.events, world.game.values], [events, { score: 1 }]);
  const removal = [{ tick: 4, state: { player: 0, values: { score: null } } }];
  assert.deepEqual(drawn([update(4, [], { events: removal })], 2, world).game.values, {});
});

test("after a lost link the game hears only who came and who went", () => {
  const joined = (...players) => players.map((id) => ({ tick: 0, joined: { id } }));
  const world = drawn([update(1, [], { ...FIRST, events: joined(1, 2) })], 0);
  drawn([update(100, [], { ...FIRST, events: joined(2, 3) })], 0, world);
  assert.deepEqual(
    world.events.map((event) => event.joined?.id ?? -event.left.player.id),
    [-1, 3],
  );
  assert.deepEqual([...world.game.players.keys()], [2, 3]);
});

test("a tab that was hidden keeps little, loses no event and shows the present", () => {
  const world = drawn([update(0, [state(1, 0), state(2, 0), state(3, 0)], FIRST)], 0);
  const inbox = new Inbox();
  inbox.add(update(1, [state(2, 5, { asleep: true })], { removed: [3] }));
  for (let tick = 2; tick <= 5000; ++tick) {
    const defined = new Map([[tick + 10, {}]]);
    inbox.add(
      update(tick, [state(1, tick), state(tick + 10, 0)], {
        defined,
        removed: [tick + 9],
        events: [{ tick }],
      }),
    );
  }
  const kept = inbox.take();
  assert.ok(kept.length <= 64);
  assert.deepEqual([kept[0].states.length, kept[0].defined.size], [3, 1]);
  drawn(kept, 2, world);
  assert.deepEqual([...world.bodies.keys()], [1, 2, 5010]);
  assert.deepEqual([world.find(1).pose.position[0], world.find(2).pose.position[0]], [5000, 5]);
  assert.deepEqual([ids(world.defined), world.events.length], [[5010], 4999]);
});

test("buffered hides jitter and a fast clock, and recovers from a stall", () => {
  const random = seeded(1);
  const clock = new RenderClock(60, 0, 0.05);
  const arrivalOf = (tick) =>
    Math.max((tick / 60) * 1.001 + 0.03 + 0.04 * random(), tick >= 600 ? 11 : 0);
  let [tick, arrival, previous] = [1, arrivalOf(1), 0];
  const speeds = [];
  for (let now = 0.05; now < 30; now += 1 / 144) {
    for (; arrival <= now; arrival = Math.max(arrival, arrivalOf(++tick)))
      clock.arrive(tick, arrival);
    const renderTick = clock.advance(now, "buffered");
    assert.ok(renderTick >= previous && renderTick < tick);
    if ((now > 3 && now < 10) || now > 14) speeds.push(((renderTick - previous) * 144) / 60);
    previous = renderTick;
  }
  assert.ok(speeds.filter((speed) => Math.abs(speed - 1) < 0.1).length >= 0.99 * speeds.length);
  assert.ok(tick - previous < 6);
});
