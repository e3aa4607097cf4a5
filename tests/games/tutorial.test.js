import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { eventually, startAdmin, startServer } from "../../client-web/test/harness.js";
import { sceneOf, simulate, tutorialFolder } from "./simulate.js";

test("a round names its winner, a draw or nobody, and the next round clears that", (t) => {
  for (const [scores, headline] of [
    [[0, 0], "Nobody wins"],
    [[2, 2], "A draw"],
    [[1, 2], "Bo wins"],
  ]) {
    const commands = ["Ann", "Bo"].map((name) => [1, { join: { name } }]);
    commands.push(
      ...scores.map((coins, i) => [3590, { setState: { player: i + 1, values: { coins } } }]),
    );
    const run = simulate(t, tutorialFolder(t), { ticks: 3800, every: 100, commands });
    assert.deepEqual(
      [run.at(3700).state, run.at(3800).state],
      [{ headline }, { headline: "60 s" }],
    );
    assert.notEqual(run.player(3800, 1).state.color, run.player(3800, 2).state.color);
  }
});

test("saving the script between two rounds starts the next, with its coin", async (t) => {
  const folder = tutorialFolder(t);
  const admin = startAdmin(t, await startServer(t, ["--scene", sceneOf(folder), "--reload"]));
  await eventually(async () => (await admin.send({ getState: {} })).state?.headline);
  await admin.send({ remove: { name: "coin" } });
  appendFileSync(join(folder, "game.lua"), "-- An edit.\n");
  const { body } = await eventually(() => admin.send({ get: { name: "coin" } }).catch(() => false));
  assert.equal(body.position[1], 1);
});
