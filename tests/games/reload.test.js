import assert from "node:assert/strict";
import { appendFileSync, cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { Client } from "../../client-web/dist/node.js";
import { ROOT, eventually, folderWith, startServer } from "../../client-web/test/harness.js";

for (const game of ["football", "sandbox"]) {
  test(`a copy of ${game} restarts when its rules are saved, and keeps its players`, async (t) => {
    const folder = folderWith(t);
    cpSync(join(ROOT, "examples", game), folder, { recursive: true });
    const server = await startServer(t, ["--scene", join(folder, "scene.json"), "--reload"]);
    const client = new Client({ address: server.url, role: "player" });
    t.after(() => client.leave());
    const before = await eventually(() => client.update() && client.avatar);
    const count = client.world.bodies.size;

    appendFileSync(join(folder, "game.lua"), 'after(30, function() print("edited") end)\n');
    await eventually(() => client.update() && client.avatar?.id > before.id);
    await eventually(() => server.log().includes("edited"));
    assert.equal(client.world.bodies.size, count);
    assert.doesNotMatch(server.log(), /traceback/);
  });
}
