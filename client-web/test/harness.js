// Real servers, links that can be cut, and headless Chromium, for tests of pages and of clients.
// Each takes the test's context, and is ended with the test.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const TOKEN = "a-token-for-tests";
export const BIN = process.env.TICKWIRE_BIN ?? join(ROOT, "build/bin");
// Only a test that is about to fail waits this long.
const PATIENCE_MS = 60_000;

/** Polls until `probe` gives something truthy, and returns that. */
export async function eventually(probe) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const value = await probe();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`this never held: ${probe}`);
    await sleep(10);
  }
}

/** A new folder that holds these files. What is not a string is written as JSON. */
export function folderWith(t, files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "tickwire-"));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    writeFileSync(
      join(folder, name),
      typeof content === "string" ? content : JSON.stringify(content),
    );
  }
  return folder;
}

/** Starts tickwire-server on loopback, with TOKEN as its admin token. */
export async function startServer(t, args = [], { port = 0, variables = {} } = {}) {
  const env = { ...process.env, TICKWIRE_ADMIN_TOKEN: TOKEN, TICKWIRE_LOG_LEVEL: "info" };
  const words = [...args, "--port", "0", "--http-port", String(port)];
  const child = spawn(join(BIN, "tickwire-server"), words, {
    env: { ...env, ...variables },
    stdio: ["ignore", "ignore", "pipe"],
  });
  const exited = once(child, "close");
  const stop = () => (child.kill(), exited);
  t.after(stop);

  let log = "";
  child.stderr.on("data", (text) => (log += text));
  const [url, found] = await eventually(() => {
    if (child.exitCode !== null) throw new Error(`the server did not start: ${log}`);
    return /https?:\/\/127\.0\.0\.1:(\d+)(?=\D)/.exec(log);
  });
  return { url, port: Number(found), stop, log: () => log };
}

/** A way to the server with its own `url`. Between `cut` and `mend`, nothing gets through. */
export async function startProxy(t, server) {
  const sockets = new Set();
  let isCut = false;
  const proxy = createServer({ noDelay: true }, (near) => {
    if (isCut) return near.destroy();
    const far = connect({ host: "127.0.0.1", port: server.port, noDelay: true });
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from.on("error", () => to.destroy()).pipe(to);
    }
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const cut = () => {
    isCut = true;
    for (const socket of sockets) socket.destroy();
  };
  t.after(() => (cut(), proxy.close()));
  return { url: `http://127.0.0.1:${proxy.address().port}`, cut, mend: () => (isCut = false) };
}

/**
 * Starts Chromium, from CHROMIUM or the PATH. `open(url)` gives a Playwright page of its own, small
 * since it is drawn in software. An exception that a page does not catch fails the test.
 */
export async function startBrowser(t, flags = []) {
  const { chromium } = await import("playwright-core");
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"]).toString().trim(),
    args: ["--enable-unsafe-swiftshader", "--disable-quic", "--disable-sync", ...flags],
  });
  t.after(() => browser.close());
  return {
    async open(url, viewport = { width: 320, height: 240 }) {
      const page = await browser.newPage({ viewport });
      page.setDefaultTimeout(PATIENCE_MS);
      page.on("pageerror", (error) => {
        throw error;
      });
      await page.goto(url);
      return page;
    },
  };
}
