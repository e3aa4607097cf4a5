// The pages in real Chromium. Each step waits for its outcome, so a slow machine only takes longer.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { Client } from "../../client-web/dist/node.js";
import {
  BIN,
  ROOT,
  TOKEN,
  eventually,
  folderWith,
  startBrowser,
  startServer,
} from "../../client-web/test/harness.js";

const MARKUP = "<img src=x><b>Bo";

const example = (game) => join(ROOT, "examples", game);
const flagsFor = (folder) => ["--scene", join(folder, "scene.json"), "--web", join(folder, "web")];

async function serve(t, folder) {
  const browser = await startBrowser(t);
  const server = await startServer(t, flagsFor(folder));
  const admin = new Client({
    address: server.url,
    role: "admin",
    token: TOKEN,
    encoding: "no_frames",
  });
  t.after(() => admin.leave());
  const players = async () => (await admin.send({ getPlayers: {} })).players;
  return {
    server,
    admin,
    /** A page that takes a seat by itself. */
    async open(path) {
      const page = await browser.open(server.url + path);
      return { page, ...(await eventually(async () => (await players())[0])) };
    },
    /** Joins through the page's own form. */
    async joinAs(name) {
      const page = await browser.open(server.url);
      await page.fill("input", name);
      await page.keyboard.press("Enter");
      return {
        page,
        ...(await eventually(async () => (await players()).find((each) => each.name === name))),
      };
    },
    held: async (player) => (await admin.send({ getPlayer: { player } })).input,
  };
}

const shows = (page, selector, text) =>
  eventually(async () => (await page.locator(selector).allTextContents()).includes(text));

test("football: two pages join, one scores, and both see it", async (t) => {
  const { server, admin, joinAs, held } = await serve(t, example("football"));
  // Paused, the bots cannot score and the clock cannot run out.
  await admin.send({ pause: {} });
  await admin.send({ reset: {} });
  await admin.send({ step: {} });
  const red = await joinAs(MARKUP);
  const blue = await joinAs("Ann");
  const pages = [red.page, blue.page];
  await shows(red.page, "#banner p", "You play for red");
  await shows(blue.page, "#banner p", "You play for blue");
  for (const page of pages) {
    for (const name of [MARKUP, "Ann"]) await shows(page, ".label", name);
  }

  await red.page.keyboard.down("d");
  await eventually(async () => (await held(red.id)).move[1] === -1);
  await admin.send({ step: { ticks: 122 } });
  await shows(red.page, "#banner h1", "");

  // Through on goal, with the keeper out of the way.
  await red.page.keyboard.down("Space");
  await eventually(async () => {
    await admin.send({ teleport: { id: red.avatar, position: [10, 0.9, 0] } });
    await admin.send({ teleport: { name: "ball", position: [11, 0.3, 0] } });
    await admin.send({ teleport: { name: "blue 1", position: [0, 0.9, 9] } });
    await admin.send({ step: {} });
    return (await admin.send({ get: { name: "ball" } })).body.velocity[0] > 18;
  });
  await admin.send({ step: { ticks: 60 } });

  for (const page of pages) {
    await shows(page, "#banner p", `${MARKUP} scores`);
    assert.deepEqual(await page.locator("header b").allTextContents(), ["1", "0"]);
    assert.equal(await page.locator("img").count(), 0);
  }

  await admin.send({ leave: { player: red.id } });
  await admin.send({ step: {} });
  await eventually(async () => !(await blue.page.textContent("#labels")).includes(MARKUP));
  assert.doesNotMatch(server.log(), /\.lua/);
});

test("a link with a join token lets a page into a server that has a secret", async (t) => {
  const variables = { TICKWIRE_JOIN_SECRET: "a secret of at least thirty-two bytes" };
  const sign = (...words) =>
    execFileSync(join(BIN, "tickwire"), ["token", "--room", "hall", ...words], { env: variables })
      .toString()
      .trim();
  const browser = await startBrowser(t);
  const { url } = await startServer(t, flagsFor(example("football")), { variables });

  const game = await browser.open(url);
  await shows(game, "#banner h1", "Disconnected");
  const reloaded = game.waitForEvent("load");
  await game.goto(`${url}/#token=${sign("--player", "Zoë")}`);
  await reloaded;
  await shows(game, ".label", "Zoë");
  assert.equal(game.url(), `${url}/`);

  const token = sign("--player", "guest", "--role", "spectator");
  const viewer = await browser.open(`${url}/viewer.html#token=${token}`);
  await viewer.waitForURL(`${url}/viewer.html?room=hall`);
  await viewer.goto(`${url}/viewer.html`);
  await viewer.waitForURL(`${url}/viewer.html?room=hall`);
});

test("sandbox: a page loads the level, walks, grabs, throws and shoots", async (t) => {
  const { server, admin, joinAs } = await serve(t, example("sandbox"));
  const { page, id, avatar } = await joinAs(MARKUP);
  const body = async (ref) => (await admin.send({ get: ref })).body;
  const state = async (player) => (await admin.send({ getState: { player } })).state;
  await shows(page, "#scores li", `0  ${MARKUP}`);
  await shows(page, "#health", "♥♥♥");
  await page.click("canvas", { position: { x: 300, y: 60 } });
  await page.waitForFunction(() => document.pointerLockElement);

  await admin.send({ teleport: { id: avatar, position: [4, 0.9, 16.5] } });
  await page.keyboard.down("s");
  await eventually(async () => (await body({ id: avatar })).position[2] > 17.5); // To the wall.
  await page.keyboard.up("s");

  // Damped, so that it stops short of the hoop.
  const floating = {
    name: "box",
    prefab: "crate",
    position: [4, 1.6, 15.5],
    gravityScale: 0,
    linearDamping: 2,
  };
  await admin.send({ spawn: floating });
  await page.keyboard.press("e");
  await eventually(async () => (await state(id)).holding);
  await page.mouse.down();
  await page.mouse.up();
  await eventually(async () => (await body({ name: "box" })).position[2] < 12);

  const { id: rival } = await admin.send({ join: { name: "Rival" } });
  await admin.send({ respawn: { player: rival, avatar: { position: [4, 0.9, 15] } } });
  await eventually(async () => {
    await page.mouse.down();
    await page.mouse.up();
    return (await state(id)).score > 0;
  });
  await shows(page, "#scores li", `2  ${MARKUP}`);
  assert.equal(await page.locator("img").count(), 0);
  assert.doesNotMatch(server.log(), /\.lua/);
});

test("race: a page runs over the start, and shows the record", async (t) => {
  const { server, admin, open, held } = await serve(t, example("race"));
  const { page, id: player } = await open(`/?name=${encodeURIComponent(MARKUP)}`);
  const line = async () => (await admin.send({ getState: { player } })).state.line;
  const jumpTo = (z) => admin.send({ respawn: { player, avatar: { position: [0, 0.9, z] } } });
  await shows(page, "#clock", "0.0");
  await page.keyboard.down("w");
  await eventually(async () => Number(await page.textContent("#clock")) > 0);
  await page.keyboard.up("w");
  await eventually(async () => (await held(player)).move[1] === 0);
  await jumpTo(-21);
  await eventually(async () => (await line()) === 2);
  await jumpTo(-38);
  assert.ok((await page.textContent("#records li")).endsWith(` s, ${MARKUP}`));
  assert.match(await page.textContent("#news"), /^Finished/);
  assert.equal(await page.locator("img").count(), 0);
  assert.doesNotMatch(server.log(), /\.lua/);
});

test("the tutorial's page walks, and shows the score and the winner", async (t) => {
  const folder = folderWith(t);
  mkdirSync(join(folder, "web"));
  const tutorial = readFileSync(join(ROOT, "docs/tutorial.md"), "utf8");
  for (const [, file, text] of tutorial.matchAll(/^```\w+ (\S+)\n(.*?)^```/gms)) {
    appendFileSync(join(folder, file), text);
  }
  const { server, admin, open, held } = await serve(t, folder);
  await admin.send({ pause: {} }); // So that no round ends.
  const { page, id: player } = await open("/?name=Ann");
  const says = (text) => eventually(async () => (await page.textContent("#hud")).includes(text));
  await says("Ann: 0");
  await admin.send({ setState: { player, values: { coins: 3 } } });
  await says("Ann: 3");
  await admin.send({ send: { type: "winner", data: { name: MARKUP } } });
  await says(`${MARKUP} won`);

  await admin.send({ resume: {} });
  for (const key of ["w", "e"]) await page.keyboard.down(key);
  await eventually(async () => {
    const { move, buttons } = await held(player);
    return move[1] === -1 && buttons === 2;
  });
  assert.doesNotMatch(server.log(), /\.lua/);
});
