// Real browsers and a real reverse proxy. Each takes the test's context, and is ended with the test.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";

import { PATIENCE_MS, ROOT, eventually, folderWith } from "./harness.js";

export const PHONE = { viewport: { width: 390, height: 660 }, hasTouch: true, isMobile: true };

const CHROMIUM_FLAGS = [
  "--enable-unsafe-swiftshader",
  "--disable-quic",
  "--disable-sync",
  "--disable-background-networking",
  "--disable-component-update",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
];
// Firefox looks up no name, so that it calls nobody but the test's server.
const FIREFOX_SETTINGS = `user_pref("network.dns.disabled", true);`;

const chromiumPath = () =>
  process.env.CHROMIUM ?? execFileSync("which", ["chromium"]).toString().trim();

/** Drawing in software takes every core, so a page gets few frames, and pixels only on request. */
function drawSparingly() {
  const request = requestAnimationFrame;
  let waiting = [];
  const frame = (time) => waiting.splice(0).forEach((callback) => callback(time));
  window.requestAnimationFrame = (callback) => {
    if (waiting.push(callback) === 1) setTimeout(() => request(frame), window.draws ? 500 : 40);
  };
  const { prototype } = WebGL2RenderingContext;
  for (const name of Object.keys(prototype).filter((key) => /^(draw(Arr|Ele)|clear$)/.test(key))) {
    const draw = prototype[name];
    prototype[name] = function (...words) {
      if (window.draws) draw.apply(this, words);
    };
  }
}

/**
 * Starts Chromium, from CHROMIUM or the PATH. `open(url)` gives a Playwright page with storage of its
 * own, which runs `before` ahead of its scripts. An exception that it does not catch fails the test.
 */
export async function startBrowser(t, flags = []) {
  const { chromium } = await import("playwright-core");
  const browser = await chromium.launch({
    executablePath: chromiumPath(),
    args: [...CHROMIUM_FLAGS, ...flags],
  });
  t.after(() => browser.close());
  return {
    async open(url, { before, mayThrow, ...device } = {}) {
      const context = await browser.newContext({
        viewport: { width: 480, height: 360 },
        ...device,
      });
      context.setDefaultTimeout(PATIENCE_MS);
      for (const script of [drawSparingly, before ?? ""])
        if (script) await context.addInitScript(script);
      context.on("weberror", (failure) => {
        if (!mayThrow?.test(failure.error().message)) throw failure.error();
      });
      const page = await context.newPage();
      await page.goto(url);
      return page;
    },
  };
}

export const shows = (page, selector, text) =>
  page.locator(selector, { hasText: text }).first().waitFor({ state: "attached" });

/** A picture of the page, with its WebGL drawn. */
export async function photograph(page, options) {
  const frame = () => page.evaluate(() => new Promise(requestAnimationFrame).then(() => {}));
  await page.evaluate("draws = true");
  await frame();
  const picture = await page.screenshot(options);
  await page.evaluate("draws = false");
  return picture;
}

/** Real touches. Each call gives every finger that is down, as [x, y], and none lifts them all. */
export async function fingersOn(page) {
  const session = await page.context().newCDPSession(page);
  let down = 0;
  return async (...fingers) => {
    const type = fingers.length > down ? "touchStart" : fingers.length ? "touchMove" : "touchEnd";
    const touchPoints = fingers.map(([x, y], id) => ({ x, y, id }));
    down = fingers.length;
    await session.send("Input.dispatchTouchEvent", { type, touchPoints });
  };
}

export async function middleOf(page, selector) {
  await page.locator(selector).waitFor();
  const { x, y, width, height } = await page.locator(selector).boundingBox();
  return [x + width / 2, y + height / 2];
}

/** Fails if any of these elements leaves the screen, spills out of itself or covers another. */
export async function assertFits(page, selector) {
  const faults = await page.locator(selector).evaluateAll((all) => {
    const parts = all.filter((part) => part.checkVisibility() && part.offsetHeight > 0);
    const name = (part) => part.id || part.className || part.tagName;
    return parts.flatMap((part, index) => {
      const { left, top, right, bottom } = part.getBoundingClientRect();
      const covers = (other) => {
        const box = other.getBoundingClientRect();
        const across = Math.min(right, box.right) - Math.max(left, box.left);
        const down = Math.min(bottom, box.bottom) - Math.max(top, box.top);
        return across > 1 && down > 1 && !other.contains(part);
      };
      const isOut = left < 0 || top < 0 || right > innerWidth + 1 || bottom > innerHeight + 1;
      const covered = parts.slice(0, index).filter(covers);
      return [
        ...(isOut ? [`${name(part)} leaves the screen`] : []),
        ...(part.scrollWidth > part.clientWidth + 1 ? [`${name(part)} spills`] : []),
        ...covered.map((other) => `${name(part)} covers ${name(other)}`),
      ];
    });
  });
  const { width } = page.viewportSize();
  assert.deepEqual(faults, [], `at ${width} px: ${faults.join(", ")}`);
  assert.equal(await page.evaluate("innerWidth"), width, "the page is zoomed out");
}

/** Runs a program with a folder of its own, and ends it with all its children. */
function startWithFolder(t, files, command) {
  let stop;
  t.after(() => stop?.()); // Before the folder is removed.
  const folder = folderWith(t, files);
  const [program, ...words] = command(folder);
  const env = { ...process.env, HOME: folder, PATH: `${process.env.PATH}:/usr/sbin` };
  const child = spawn(program, words, { env, detached: true, stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(child, "close");
  let log = "";
  child.stderr.on("data", (text) => (log += text));
  stop = () => (child.exitCode ?? process.kill(-child.pid, "SIGKILL"), exited);
  return (probe) =>
    eventually(() => {
      assert.equal(child.exitCode, null, `${program} ended: ${log}`);
      return probe(log);
    });
}

export function openInFirefox(t, url) {
  const command = (folder) => ["firefox-esr", "--headless", "--profile", folder, url];
  return startWithFolder(t, { "user.js": FIREFOX_SETTINGS }, command);
}

/** A Chromium with no automation in it, since that keeps every tab visible. */
export async function openInPlainChromium(t, url) {
  const until = startWithFolder(t, {}, (folder) => [
    chromiumPath(),
    ...[...CHROMIUM_FLAGS, "--headless", "--disable-gpu", "--no-first-run"],
    ...(process.getuid() === 0 ? ["--no-sandbox"] : []),
    ...["--remote-debugging-port=0", `--user-data-dir=${folder}`, url],
  ]);
  const [address] = await until((log) => /(?<=listening on ws:\/\/)[\d.:]+(?=\/)/.exec(log));
  const ask = (path) => fetch(`http://${address}/json/${path}`, { method: "PUT" });
  const tabs = async () => (await ask("list")).json();
  const { id } = await until(async () => (await tabs()).find((tab) => tab.url.startsWith(url)));
  return { hide: () => ask("new?about:blank"), show: () => ask(`activate/${id}`) };
}

/** Debian's nginx, with the lines from docs/web.md. It gives the server's URL under /game/. */
export async function startNginx(t, server) {
  const [, lines] = /^```nginx\n(.*?)^```/ms.exec(readFileSync(`${ROOT}/docs/web.md`, "utf8"));
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");

  const until = startWithFolder(t, {}, (folder) => {
    const kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
    const config = `daemon off; master_process off; pid ${folder}/pid; events {}
      http {
        access_log off; ${kinds.map((kind) => `${kind}_temp_path ${folder};`).join(" ")}
        server {
          listen 127.0.0.1:${port};
          location / { return 404; }
          ${lines.replace("7778", server.port)}
        }
      }`;
    writeFileSync(`${folder}/nginx.conf`, config);
    return ["nginx", "-e", "stderr", "-c", `${folder}/nginx.conf`];
  });
  const url = `http://127.0.0.1:${port}/game`;
  await until(() =>
    fetch(`${url}/healthz`).then(
      ({ ok }) => ok,
      () => false,
    ),
  );
  return { url };
}
