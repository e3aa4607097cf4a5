// Pages in headless Chromium, against a real server.
import assert from "node:assert/strict";
import test from "node:test";
import { Client } from "tickwire";

import {
  ROOT,
  TOKEN,
  eventually,
  folderWith,
  startBrowser,
  startProxy,
  startServer,
} from "./harness.js";
import { FLOOR, GAME } from "./support.js";

const MARKUP = `<img src=x onerror="throw 1"><b>Eve</b>`;
const ROOMY = { width: 660, height: 540 }; // The least that shows all of the viewer's panels.

const PAGE = `<script type="module">
  import { Client } from "/tickwire/tickwire.js";
  window.client = new Client({ role: "player", leaveWithPage: true });
  const frame = () => (window.isHidden || client.update(), requestAnimationFrame(frame));
  frame();
</script>`;

function connect(t, server, options) {
  const client = new Client({ address: server.url, ...options });
  t.after(() => client.leave());
  return client;
}

const shows = (page, selector, text) =>
  page.locator(selector, { hasText: text }).waitFor({ state: "attached" });

test("a page resumes after a lost link and after a long time without frames", async (t) => {
  const folder = folderWith(t, { ...GAME, "index.html": PAGE });
  const server = await startServer(t, ["--scene", `${folder}/game.json`, "--web", folder]);
  const proxy = await startProxy(t, server);
  const browser = await startBrowser(t);
  const [page, other] = [await browser.open(proxy.url), await browser.open(server.url)];
  const seat = async () =>
    (await page.waitForFunction("client.avatar && [client.player, client.avatar.id]")).jsonValue();
  const before = await seat();

  proxy.cut();
  await page.waitForFunction("client.status.reconnecting");
  await other.waitForFunction(`client.world.game.players.get(${before[0]})?.away`);
  await other.evaluate("client.sendMessage('chat', 'meanwhile')");
  proxy.mend();
  await page.waitForFunction("client.world.game.values.last === 'meanwhile'");
  assert.deepEqual(await seat(), before);

  const received = await page.evaluate("isHidden = true, client.status.snapshotsReceived");
  await other.evaluate("client.sendMessage('chat', 'unseen')");
  await page.waitForFunction(`client.status.snapshotsReceived > ${received + 200}`);
  const news = await page.evaluate(
    "client.update(), client.world.events.map((event) => event.message?.data)",
  );
  assert.ok(news.includes("unseen"));

  await page.goto("about:blank");
  await other.waitForFunction("client.world.game.players.size === 1");
});

test("the example page draws the world", async (t) => {
  const args = [
    "--scene",
    `${ROOT}/examples/scenes/playground.json`,
    "--web",
    `${ROOT}/examples/web`,
  ];
  const page = await (await startBrowser(t)).open((await startServer(t, args)).url);
  // A flat picture compresses to next to nothing.
  await eventually(async () => (await page.screenshot()).length > 5000);
});

test("the viewer inspects, follows, changes rooms and obeys an admin, and markup stays text", async (t) => {
  const block = {
    name: MARKUP,
    shape: { box: { size: [8, 4, 8] } },
    position: [0, 2, 0],
    data: { [MARKUP]: MARKUP },
  };
  const scene = {
    ...GAME["game.json"],
    bodies: [FLOOR, block],
    spawnPoints: [{ position: [15, 1, -15] }],
  };
  const server = await startServer(t, [
    "--scene",
    `${folderWith(t, { ...GAME, "game.json": scene })}/game.json`,
  ]);
  const admin = connect(t, server, { role: "admin", token: TOKEN, play: true, name: MARKUP });
  const world = (probe) => eventually(() => admin.update() && probe(admin.world));
  admin.sendMessage("chat", MARKUP);
  const page = await (await startBrowser(t)).open(server.url, ROOMY);
  const middle = [ROOMY.width / 2, ROOMY.height / 2 - 5];

  for (const place of ["#players", "#labels", "#values"]) await shows(page, place, MARKUP);
  await page.mouse.click(...middle);
  for (const place of ["#inspector h3", "#inspector dl"]) await shows(page, place, MARKUP);
  assert.equal(await page.locator("img, b").count(), 0);
  await shows(page, "#step-plot", /\d ms/);

  const signIn = async (token) => {
    await page.click("#admin", { force: true });
    await page.fill("#token", token);
    await page.keyboard.press("Enter");
  };
  await signIn("wrong");
  await shows(page, "#notice", "token");
  await signIn(TOKEN);
  await page.waitForSelector("#toolbar");
  await shows(page, "#link", "live");

  await page.mouse.move(...middle);
  await page.mouse.down();
  await page.mouse.move(middle[0], middle[1] - 60);
  await world((seen) => seen.find(MARKUP).pose.position[1] > 4);
  await page.mouse.up();

  await page.click("#pause", { force: true });
  await world(({ game }) => game.paused);
  const { id } = admin.world.find(MARKUP);
  for (const tool of ["spawn", "shoot"]) {
    await page.click(`[value=${tool}]`, { force: true });
    await page.mouse.click(middle[0], middle[1] + 80);
  }
  const shot = await world(({ bodies }) => bodies.size === 5 && [...bodies.values()].at(-1));
  const [, height] = shot.state.position;
  await page.click("#step", { force: true });
  await world(() => shot.state.position[1] < height);
  await page.click("#reset", { force: true });
  await world((seen) => seen.bodies.size === 3 && seen.find(MARKUP).id !== id);

  await page.click("#players button", { force: true });
  await shows(page, "#inspector", "capsule");
  await eventually(async () => {
    const label = await page.locator("#labels span").boundingBox();
    return label && Math.abs(label.x + label.width / 2 - middle[0]) < 3;
  });

  connect(t, server, { room: "den" });
  await page.selectOption("#rooms", "den", { force: true });
  await page.waitForURL(/\?room=den$/);
  await page.waitForSelector("#players", { state: "hidden" });
  await page.selectOption("#rooms", "new:game", { force: true });
  await eventually(async () => (await admin.listRooms()).rooms.length === 3);
});
