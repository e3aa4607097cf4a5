// Usage: npm run bench -- SCENE.json
// Records ten seconds of a scene's stream, and times what a client does with it each frame.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { Assembler, Replica, Session } from "tickwire";
import { BodyMeshes } from "tickwire/three";
import { WebSocket } from "ws";

import { eventually, startServer } from "./harness.js";

const FRAMES = 600;
const WARM_UP = 100;

async function record(scene) {
  const server = await startServer({ after() {} }, ["--scene", scene]);
  const socket = new WebSocket(`ws://127.0.0.1:${server.port}/ws`);
  const chunks = [];
  socket.on(
    "open",
    () => new Session({ encoding: "packed" }, (bytes) => socket.send(bytes), 10, 0),
  );
  socket.on("message", (bytes) => chunks.push(bytes));
  await eventually(() => chunks.length > FRAMES).finally(server.stop);
  return chunks.slice(0, FRAMES);
}

/** The CPU time of each frame, apart from the first few, and how many bodies moved in it. */
function play(chunks, onFrame) {
  const session = new Session({}, () => {}, 10, 0);
  const world = new Replica();
  let assembler, start;
  let [frames, moved] = [0, 0];
  for (const bytes of chunks) {
    for (const message of session.receive(bytes, frames / 60)) {
      if (message.welcome) assembler = new Assembler(message.welcome);
      const update = assembler.add(message, frames / 60);
      if (!update) continue;
      world.receive(update);
      world.advance((frames + 0.5) / 60);
      onFrame(world);
      if (++frames === WARM_UP) [start, moved] = [process.cpuUsage(), 0];
      else moved += world.moved.length;
    }
  }
  const { user, system } = process.cpuUsage(start);
  const timed = frames - WARM_UP;
  return `${((user + system) / 1000 / timed).toFixed(3)} ms of CPU a frame, ${Math.round(moved / timed)} moving bodies`;
}

const chunks = await record(resolve(process.env.INIT_CWD ?? "", process.argv[2]));
const meshes = new BodyMeshes();
console.log(`decode and interpolate: ${play(chunks, () => {})}`);
console.log(`and update the meshes:  ${play(chunks, (world) => meshes.update(world))}`);
const library = readFileSync(new URL("../dist/tickwire.js", import.meta.url));
console.log(`the library, gzipped:   ${gzipSync(library).length} bytes`);
