// The library in Node, against a real server.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import test from "node:test";
import { Client, CommandError } from "tickwire";
import { BodyMeshes } from "tickwire/three";
import { Raycaster, Vector3 } from "three";

import { BIN, ROOT, TOKEN, eventually, folderWith, startProxy, startServer } from "./harness.js";
import { GAME, assertNear, seeded } from "./support.js";

const ADMIN = { role: "admin", token: TOKEN };
const startGame = (t, options) =>
  startServer(t, ["--scene", `${folderWith(t, GAME)}/game.json`], options);

/** A client with a frame loop. `seen` gathers its events. */
function join(t, { url }, options = {}, onFrame = () => {}) {
  const client = Object.assign(new Client({ address: url, ...options }), { seen: [] });
  const frames = setInterval(() => {
    client.update();
    client.seen.push(...client.world.events);
    onFrame(client);
  }, 8);
  t.after(() => (clearInterval(frames), client.leave()));
  return client;
}

test("an admin's commands show in both encodings, and a spectator's are refused", async (t) => {
  const server = await startGame(t);
  const admin = join(t, server, ADMIN);
  const watcher = join(t, { url: `${server.port}` }, { encoding: "plain" });
  const data = { tags: ["a", null] };
  const { id } = await admin.send({
    spawn: { shape: { box: { size: [1, 1, 1] } }, position: [5, 1, 0], data },
  });
  for (const { world } of [admin, watcher]) {
    await eventually(() => world.find(id)?.state.asleep && world.moved.length === 0);
    assertNear(world.find(id).pose.position, [5, 0.5, 0], 0.01);
    assert.deepEqual(world.find(id).definition.data, data);
  }
  await assert.rejects(admin.send({ remove: { name: "nothing" } }), CommandError);
  await assert.rejects(watcher.send({ remove: { id } }), /admin/);
});

for (const encoding of ["packed", "plain"]) {
  test(`a view follows the camera and tells leaving from removal, in ${encoding}`, async (t) => {
    const ball = (name, x, more) => ({ name, prefab: "ball", position: [x, 0, 0], ...more });
    const bodies = [
      ball("home", 0),
      ball("abroad", 500),
      ball("sun", 9000, { alwaysVisible: true }),
    ];
    const prefabs = { ball: { shape: { sphere: { radius: 0.5 } } } };
    const scene = { viewRadius: 30, gravity: [0, 0, 0], prefabs, bodies };
    const server = await startServer(t, [
      "--scene",
      `${folderWith(t, { "s.json": scene })}/s.json`,
    ]);
    const log = [];
    const client = join(t, server, { ...ADMIN, encoding, maxRate: 30 }, ({ world }) => {
      for (const id of world.removed)
        log.push(`${world.outOfView.includes(id) ? "left" : "gone"} ${id}`);
      for (const { id } of world.defined) log.push(`came ${id}`);
    });
    const { world } = client;
    await client.send({ setState: { body: { name: "abroad" }, values: { hp: 3 } } });
    await eventually(() => world.ready);
    assert.deepEqual(world.game.bodyValues(2), {});

    assert.throws(() => client.setCamera([0, NaN, 0]), RangeError);
    client.setCamera(new Vector3(500, 0, 0));
    await eventually(() => world.game.bodyValues(2).hp === 3);
    await client.send({ remove: { name: "abroad" } });
    await client.send({ spawn: ball("comet", 480, { velocity: [60, 0, 0] }) });
    await eventually(() => log.includes("left 4"));
    assert.deepEqual(log, ["came 1", "came 3", "left 1", "came 2", "gone 2", "came 4", "left 4"]);
    assert.equal(world.toTick - world.fromTick, 2);
  });
}

test("a join token gives its room and name, and nobody gets in without one", async (t) => {
  const variables = { TICKWIRE_JOIN_SECRET: "k".repeat(32) };
  const server = await startGame(t, { variables });
  const words = ["token", "--player", "p1", "--room", "hall"];
  const token = execFileSync(`${BIN}/tickwire`, words, { env: variables }).toString().trim();
  const bearer = join(t, server, { role: "player", token, name: "p2" });
  const stranger = join(t, server);
  assert.equal((await eventually(() => bearer.status.welcome)).room, "hall");
  const joined = await eventually(() => bearer.seen.find((event) => event.joined)?.joined);
  assert.equal(joined.name, "p1");
  assert.equal((await eventually(() => stranger.status.closed)).code, "unauthorized");
});

test("players see each other walk, and share state and messages", async (t) => {
  const server = await startGame(t);
  const ada = join(t, server, { role: "player", name: "Ada", lag: { delay: 0.05 } });
  await eventually(() => ada.avatar);
  ada.setInput({ move: [0, -1] });
  await eventually(() => ada.prediction?.state.position[2] < -2);
  ada.setInput({});
  ada.sendMessage("chat", { text: "hello" });
  await eventually(() => ada.seen.some(({ message }) => message?.data.text === "hello"));
  assert.ok(ada.status.roundTrip >= 0.09);

  const late = join(t, server, { role: "player" });
  const theirs = await eventually(() => late.world.find(ada.avatar.id));
  await eventually(() => Math.abs(theirs.pose.position[2] - ada.avatar.pose.position[2]) < 0.002);
  assert.ok(theirs.pose.position[2] < -1);
  assert.deepEqual(late.world.game.values, { said: 1, last: { text: "hello" } });
  assert.equal(late.world.game.players.get(ada.player).name, "Ada");

  const third = join(t, server, { role: "player" });
  assert.equal((await eventually(() => third.status.closed)).code, "room_full");
  ada.leave();
  await eventually(() => late.world.game.players.size === 1);
});

test("rooms are made and listed", async (t) => {
  const server = await startGame(t);
  const host = join(t, server, { role: "player", room: "den" });
  await eventually(() => host.avatar);
  const { rooms } = await join(t, server, { encoding: "no_frames" }).listRooms();
  assert.deepEqual(
    rooms.map(({ name, players }) => [name, players]),
    [
      ["default", 0],
      ["den", 1],
    ],
  );
  const stray = join(t, server, { room: "attic", mode: "join_only" });
  assert.equal((await eventually(() => stray.status.closed)).code, "no_such_room");
});

test("a lost link resumes the same player and body", async (t) => {
  const proxy = await startProxy(t, await startGame(t));
  const client = join(t, proxy, { ...ADMIN, play: true });
  const avatar = await eventually(() => client.avatar);
  const unanswered = client.send({ getPlayers: {} });
  proxy.cut();
  await assert.rejects(unanswered, { code: "lost" });
  assert.ok(client.status.reconnecting);
  proxy.mend();
  client.setInput({ move: [1, 0] });
  await eventually(() => avatar.state.position[0] > 4);
  assert.equal(client.avatar, avatar);
  assert.equal(client.seen.filter(({ joined }) => joined).length, 1);
});

test("messages both ways outlast a cut, once and in order", async (t) => {
  const server = await startGame(t);
  const proxy = await startProxy(t, server);
  let gaps = 0;
  const ada = join(t, proxy, { role: "player" }, ({ world }) => (gaps += world.missedEvents));
  const bob = join(t, server, { role: "player" });
  await eventually(() => ada.avatar && bob.avatar);
  const heard = ({ seen }, from) =>
    seen.filter(({ message }) => message?.type === from).map(({ message }) => message.data);
  const numbers = [];
  for (let round = 0; round < 3; ++round) {
    for (const step of [proxy.cut, () => eventually(() => ada.status.reconnecting), proxy.mend]) {
      numbers.push(numbers.length);
      ada.sendMessage("ada", numbers.at(-1));
      bob.sendMessage("bob", numbers.at(-1));
      await eventually(() => heard(bob, "bob").length === numbers.length);
      await step();
    }
    await eventually(() => heard(ada, "ada").includes(numbers.at(-1)));
  }
  await eventually(() => heard(bob, "ada").includes(numbers.at(-1)));
  for (const client of [ada, bob]) {
    assert.deepEqual([heard(client, "ada"), heard(client, "bob")], [numbers, numbers]);
  }
  assert.equal(gaps, 0);
});

test("a message that got the client closed is not sent again when it rejoins", async (t) => {
  const client = join(t, await startGame(t), { role: "player" });
  await eventually(() => client.avatar);
  client.sendMessage("long", "x".repeat(5000));
  assert.equal((await eventually(() => client.status.closed)).code, "too_large");
  client.rejoin();
  client.sendMessage("short", 1);
  await eventually(() => client.seen.some(({ message }) => message?.type === "short"));
  assert.equal(client.status.closed, undefined);
});

test("after a restart the player joins anew, and with no server the client says so", async (t) => {
  const server = await startGame(t);
  const client = join(t, server, { role: "player", name: "Ada" });
  const { epoch } = await eventually(() => client.avatar && client.world);
  await server.stop();
  const late = join(t, server);
  assert.match((await eventually(() => late.status.closed)).message, /cannot connect to ws:/);
  await startGame(t, { port: server.port });
  await eventually(() => client.world.epoch !== epoch && client.avatar);
  assert.deepEqual(
    [...client.world.game.players.values()].map(({ name }) => name),
    ["Ada"],
  );
});

test("a replay is shown to its end", async (t) => {
  const recording = `${folderWith(t)}/drop.rec`;
  const words = [
    "simulate",
    `${ROOT}/examples/scenes/drop.json`,
    "--ticks",
    "30",
    "--record",
    recording,
  ];
  const { bodies } = JSON.parse(execFileSync(`${BIN}/tickwire-server`, words));
  const client = join(t, await startServer(t, ["replay", recording]));
  await eventually(() => client.world.renderTick === 30);
  assertNear(client.world.find(bodies[0].id).pose.position, bodies[0].position, 0.001);
  assert.equal((await client.listRooms()).rooms.length, 1);
});

test("the adapter draws every shape where the server's rays find it", async (t) => {
  const random = seeded(3);
  const box = { box: { size: [1.6, 0.5, 1.2] } };
  const shapes = [
    box,
    { box: { size: [1, 1, 1.5] } },
    { sphere: { radius: 0.9 } },
    { capsule: { radius: 0.6, height: 2 } },
    { cylinder: { radius: 0.8, height: 1 } },
    { hull: { points: Array.from({ length: 60 }, () => 2 * random() - 1) } },
    { mesh: { vertices: [-2, 0, -2, 2, 1, -2, 0, 0, 2], indices: [0, 1, 2] } },
    {
      heightfield: {
        columns: 4,
        rows: 3,
        spacing: 0.7,
        heights: Array.from({ length: 12 }, () => random() / 2),
      },
    },
    {
      compound: {
        children: [
          { shape: box, position: [0, 0.3, 0], rotation: [0, 0.6, 0, 0.8] },
          { shape: { sphere: { radius: 0.2 } }, position: [0, -1, 0] },
        ],
      },
    },
  ];
  const meshes = new BodyMeshes();
  const admin = join(t, await startGame(t), ADMIN, ({ world }) => meshes.update(world));
  const spawn = (shape, x) =>
    admin.send({
      spawn: { shape, motion: "static", position: [x, 5, 0], rotation: [0.1, 0.2, 0.05, 0.97] },
    });
  const doomed = await spawn(box, -5);
  const spawned = await Promise.all(shapes.map((shape, index) => spawn(shape, 5 * index)));
  await eventually(() => admin.world.find(spawned.at(-1).id));
  await admin.send({ remove: { id: doomed.id } });
  await eventually(() => !admin.world.find(doomed.id));
  assert.equal(meshes.children.length, 8); // The floor and both boxes are one.

  for (const [index, { id }] of spawned.entries()) {
    for (let ray = 0; ray < 8; ++ray) {
      const [x, z] = [5 * index + 0.6 * random() - 0.3, 0.6 * random() - 0.3];
      const { hit } = await admin.send({ ray: { from: [x, 10, z], to: [x, 2, z] } });
      const [drawn] = new Raycaster(new Vector3(x, 10, z), new Vector3(0, -1, 0)).intersectObject(
        meshes,
      );
      assert.equal(meshes.bodyAt(drawn).id, id);
      assertNear(drawn.point.toArray(), hit.point, 0.03, Object.keys(shapes[index])[0]);
    }
  }
});

test("a client may ask for fewer snapshots, and gets a prefab's hull once", async (t) => {
  const points = Array.from({ length: 50 }, (_, i) => [Math.cos(i), i % 2, Math.sin(i)]).flat();
  const prefabs = { rock: { motion: "static", shape: { hull: { points } } } };
  const bodies = ["a", "b"].map((name, i) => ({ name, prefab: "rock", position: [3 * i, 0, 0] }));
  const folder = folderWith(t, { "rocks.json": { prefabs, bodies } });
  const server = await startServer(t, ["--scene", `${folder}/rocks.json`]);
  const { world } = join(t, server, { maxRate: 15 });
  await eventually(() => world.toTick - world.fromTick === 4);
  assert.equal(world.find("a").definition.shape.hull.points.length, 150);
  assert.equal(world.find("a").definition.shape, world.find("b").definition.shape);
});
