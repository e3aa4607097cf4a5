// The web client library, as an admin that the wide benchmark drives. See client.cpp, its twin.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { Client } from "../../../client-web/dist/node.js";
import { ownCpuMs } from "../peer/common.mjs";

const [address, encoding, token] = process.argv.slice(2);
const start = ownCpuMs();
const client = new Client({ address, role: "admin", token, encoding: encoding.toLowerCase() });

async function waitUntil(condition) {
  while (!condition()) {
    await client.wait();
    if (!client.update()) throw client.status.closed;
  }
}

async function send(file) {
  const lines = readFileSync(file, "utf8").trim().split("\n");
  const commands = lines.map((line) => JSON.parse(line));
  const start = ownCpuMs();
  await Promise.all(commands.map((command) => client.send(command)));
  return ownCpuMs() - start;
}

async function follow(snapshots) {
  client.update();
  const start = ownCpuMs();
  const last = client.status.snapshotsReceived + snapshots;
  await waitUntil(() => client.status.snapshotsReceived >= last);
  return ownCpuMs() - start;
}

await waitUntil(() => (encoding === "NO_FRAMES" ? client.status.welcome : client.world.ready));
console.log(ownCpuMs() - start);
for await (const line of createInterface({ input: process.stdin })) {
  const [, verb, rest] = /(\S+) (.*)/.exec(line);
  console.log(await (verb === "send" ? send(rest) : follow(Number(rest))));
}
client.leave();
