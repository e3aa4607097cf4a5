// The client in Node, and the viewer in Chromium, against a server with a certificate of its own.
import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { X509Certificate, createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import test from "node:test";
import { promisify } from "node:util";
import { Client } from "tickwire";

import { startBrowser } from "./browsers.js";
import { ROOT, eventually, folderWith, startServer } from "./harness.js";

const WATCH = `
  import { Client } from "tickwire";
  const client = new Client({ address: process.argv[1] });
  setInterval(() => {
    client.update();
    const { closed, snapshotsReceived } = client.status;
    if (closed || snapshotsReceived > 3) console.log(closed?.message ?? "streams"), process.exit();
  }, 10);`;

async function startTlsServer(t, names = "IP:127.0.0.1") {
  const folder = folderWith(t);
  const [certificate, key] = [`${folder}/cert.pem`, `${folder}/key.pem`];
  const request = `req -x509 -newkey rsa:2048 -noenc -subj /CN=test -addext subjectAltName=${names}`;
  execFileSync("openssl", [...request.split(" "), "-keyout", key, "-out", certificate], {
    stdio: "pipe",
  });
  return { ...(await startServer(t, ["--tls-cert", certificate, "--tls-key", key])), certificate };
}

/** In a process of its own, since Node reads its roots once. */
async function watchTrusting({ port, certificate }) {
  const { stdout } = await promisify(execFile)(
    process.execPath,
    ["--input-type=module", "--eval", WATCH, `wss://127.0.0.1:${port}`],
    { cwd: `${ROOT}/client-web`, env: { ...process.env, NODE_EXTRA_CA_CERTS: certificate } },
  );
  return stdout;
}

test("a client streams over wss only from a trusted server of that name", async (t) => {
  const server = await startTlsServer(t);
  assert.equal(await watchTrusting(server), "streams\n");
  assert.match(await watchTrusting(await startTlsServer(t, "DNS:other.example")), /cannot connect/);

  for (const [scheme, advice] of [
    ["wss", /a trusted certificate/],
    ["ws", /use wss:/],
  ]) {
    const client = new Client({ address: `${scheme}://127.0.0.1:${server.port}` });
    const closed = await eventually(() => (client.update(), client.status.closed));
    assert.match(closed.message, advice);
  }
});

test("the viewer on an https page gets its snapshots over wss", async (t) => {
  const server = await startTlsServer(t);
  const { publicKey } = new X509Certificate(readFileSync(server.certificate));
  const key = publicKey.export({ type: "spki", format: "der" });
  const pin = createHash("sha256").update(key).digest("base64");
  const browser = await startBrowser(t, [`--ignore-certificate-errors-spki-list=${pin}`]);
  const page = await browser.open("about:blank");
  const [socket] = await Promise.all([page.waitForEvent("websocket"), page.goto(server.url)]);
  assert.equal(socket.url(), `wss://127.0.0.1:${server.port}/ws`);
  await socket.waitForEvent("framereceived");
});
