import assert from "node:assert/strict";
import { test } from "node:test";

import { eventually, folderWith, startAdmin, startServer } from "../../client-web/test/harness.js";
import { assertNear, distance, input, sceneOf, simulate, standAt } from "./simulate.js";

const FORWARD = [0, -1];
const [START, HALFWAY, FINISH] = [-3, -21, -38].map((z) => [0, 0.9, z]);
const PLATE = [2.8, 0.9, -24];

const play = (t, ticks, ...commands) => simulate(t, "race", { ticks, commands });
const jumpTo = (tick, position) => [tick, { respawn: { player: 1, avatar: { position } } }];
// A run that takes this many ticks from line to line.
const lap = (tick, ticks) => [
  jumpTo(tick, START),
  jumpTo(tick + 5, HALFWAY),
  jumpTo(tick + ticks, FINISH),
];

test("the rope bridge sags under a runner, and carries it over", (t) => {
  const run = play(t, 240, ...standAt([0, 0.9, -2]), input(2, { move: FORWARD }), input(128, {}));
  const heights = run.frames.slice(0, 130).map(({ tick }) => run.avatar(tick).position[1]);
  assert.ok(Math.min(...heights) < 0.8 && Math.min(...heights) > 0.4);
  assert.ok(run.avatar(130).position[2] < -12.2);
  assert.equal(run.player(130).state.line, 1);
});

test("the sweeper knocks a runner off, who goes back on the same clock", (t) => {
  const run = play(t, 400, ...standAt(START), jumpTo(10, [-1.5, 0.9, -19]));
  assert.ok(run.frames.some(({ tick }) => run.avatar(tick).position[1] < -5));
  assertNear(run.avatar(400).position, [0, 0.9, 1], 0.05);
  assert.deepEqual(run.player(400).state, run.player(9).state);
});

test("runners who fall together come back apart, in line with the bridge and well before it", (t) => {
  for (const [line, edge] of [
    [START, -4],
    [HALFWAY, -28],
  ]) {
    const commands = [1, 2, 3].flatMap((player) => [
      [1, { join: {} }],
      ...[START, line, [player * 2, -8, 0]].map((position, step) => [
        step < 2 ? 10 * player + 3 * step : 50,
        { respawn: { player, avatar: { position } } },
      ]),
    ]);
    const run = play(t, 90, ...commands.sort(([a], [b]) => a - b));
    const places = [1, 2, 3].map((player) => run.avatar(90, player).position);
    for (const [x, y, z] of places)
      assert.ok(Math.abs(x) < 1.2 && y > 0.8 && z > edge + 3, `${x} ${z}`);
    for (const index of [0, 1, 2]) assert.ok(distance(places[index], places.at(index - 1)) > 0.79);
  }
});

test("a full room of runners stands on the first island, and the last of them gets on the board", (t) => {
  const joins = Array(64).fill([1, { join: {} }]);
  const last = lap(60, 30).map(([tick, { respawn }]) => [
    tick,
    { respawn: { ...respawn, player: 64 } },
  ]);
  const run = simulate(t, "race", { ticks: 120, every: 30, commands: [...joins, ...last] });
  for (const { id } of run.at(30).players) assert.ok(run.avatar(30, id).position[1] > 0.8, `${id}`);
  assert.deepEqual(run.at(120).state.records, [{ name: "Runner 64", time: 0.5 }]);
});

test("the last gap is too wide to jump", (t) => {
  const leap = [input(2, { move: FORWARD }), input(28, { move: FORWARD, buttons: 1 })];
  const run = play(t, 150, ...standAt([3, 0.9, -26]), ...leap);
  assert.ok(run.avatar(40).position[1] > 1.5 && run.avatar(130).position[1] < -1);
});

test("the plate lowers the drawbridge for five seconds from the last step on it", (t) => {
  const walk = [jumpTo(110, [0, 0.9, -26]), input(111, { move: FORWARD }), input(235, {})];
  const run = play(t, 520, ...standAt(PLATE), jumpTo(100, PLATE), ...walk);
  assertNear(run.avatar(260).position, [0, 0.9, -36.3], 0.2);
  assertNear(run.body(395, "drawbridge").position, [0, -0.1, -31.45], 0.05);
  assertNear(run.body(520, "drawbridge").position, [0, 3.3, -34.85], 0.05);
});

test("the five best times are kept, and a run that skips a line does not count", (t) => {
  const laps = [60, 30, 90, 15, 75, 45].flatMap((ticks, i) => lap(10 + 100 * i, ticks));
  const run = play(t, 640, [1, { join: {} }], ...laps, jumpTo(620, START), jumpTo(625, FINISH));
  assert.equal(run.messages("finish").length, 6);
  assert.deepEqual(run.messages("missed"), [{ tick: 626, line: "halfway" }]);
  assert.deepEqual(
    run.at(640).state.records,
    [0.25, 0.5, 0.75, 1, 1.25].map((time) => ({ name: "Runner 1", time })),
  );
});

test("after a restart the records are there, and the drawbridge goes up", async (t) => {
  const words = ["--scene", sceneOf("race"), "--state-dir", folderWith(t)];
  async function start() {
    const server = await startServer(t, words);
    const admin = startAdmin(t, server);
    return { server, admin, state: async (of) => (await admin.send({ getState: of })).state };
  }
  const plate = { body: { name: "plate" } };

  const first = await start();
  const { id: player } = await first.admin.send({ join: { name: "Ann" } });
  await first.admin.send({ pause: {} }); // So that the drawbridge stays down.
  for (const position of [START, HALFWAY, FINISH, PLATE]) {
    await first.admin.send({ respawn: { player, avatar: { position } } });
    const { tick } = await first.admin.send({ step: { ticks: 2 } });
    await eventually(async () => (await first.admin.send({ getPlayers: {} })).tick > tick + 3);
  }
  const { records } = await first.state({});
  assert.deepEqual([records.length, await first.state(plate)], [1, { pressed: true }]);
  await first.server.stop();

  const second = await start();
  await eventually(async () => (await second.state(plate)).pressed === false);
  assert.deepEqual(await second.state({}), { records });
});
