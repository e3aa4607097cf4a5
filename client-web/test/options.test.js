import assert from "node:assert/strict";
import test from "node:test";
import { Client } from "tickwire";
import { BodyMeshes } from "tickwire/three";

/** A client that never gets as far as dialling. */
function idle(options) {
  const client = new Client(options);
  client.leave();
  return client;
}

test("a wrong option is named, with what was expected", () => {
  for (const [options, message] of [
    [{ movement: true }, /^new Client: there is no "movement"; expected one of address, role,/],
    [{ interpolation: "buffer" }, /interpolation: expected one of "latest", "buffered", "none"$/],
    [{ role: "host" }, /^new Client: role: expected one of spectator, player, admin$/],
    [{ name: 7 }, /name: expected a string$/],
    [{ address: 7778 }, /address: expected a string$/],
    [{ predict: "no" }, /predict: expected true or false$/],
    [{ timeout: "5" }, /timeout: expected seconds/],
    [{ reconnectFor: NaN }, /reconnectFor: expected seconds/],
    [{ lag: 0.1 }, /lag: expected an object$/],
    [{ lag: { latency: 0.1 } }, /^lag: there is no "latency"; expected one of delay, jitter$/],
    [{ lag: { delay: 100 } }, /^lag: delay: expected seconds, from 0 to 10$/],
    ["localhost:7778", /^new Client: expected an object$/],
  ]) {
    assert.throws(() => idle(options), { name: "TypeError", message });
  }
  assert.throws(() => new BodyMeshes({ colour: () => "red" }), /there is no "colour"/);
  assert.throws(() => new BodyMeshes({ color: "red" }), /color: expected a function/);
  assert.equal(idle({ name: undefined, reconnectFor: Infinity }).status.closed.code, "left");
});

test("wrong input is named, and so is a wrong interpolation that is set later", () => {
  const client = idle();
  for (const [intent, message] of [
    [{ move: { x: 1, z: 0 } }, /^setInput: move: expected \[x, z\]$/],
    [{ move: [1, 0, 1] }, /move: expected \[x, z\]$/],
    [{ look: 1 }, /look: expected \[yaw, pitch\]$/],
    [{ buttons: { jump: true } }, /buttons: expected a number/],
    [{ jump: true }, /there is no "jump"; expected one of move, look, buttons$/],
  ]) {
    assert.throws(() => client.setInput(intent), { name: "TypeError", message });
  }
  client.setInput({ move: new Float32Array(2), look: [1], buttons: true });
  client.world.interpolation = "buffer";
  assert.throws(() => client.update(), /world.interpolation: expected one of/);
});

test("assigning the lag changes the very object that the link reads", () => {
  const client = idle();
  const { lag } = client;
  client.lag = { delay: 0.1, jitter: 0.02 };
  client.lag = { delay: 0.2 };
  assert.deepEqual(lag, { delay: 0.2, jitter: 0 });
});

test("an address keeps its path, and a folder gets the socket's name", () => {
  for (const [address, url] of [
    [undefined, "ws://127.0.0.1:7778/ws"],
    [":81", "ws://127.0.0.1:81/ws"],
    ["localhost/game/", "ws://localhost:7778/game/ws"],
    ["localhost:81/game/", "ws://localhost:81/game/ws"],
    ["https://localhost/a/b/", "wss://localhost/a/b/ws"],
    ["ws://localhost/socket", "ws://localhost/socket"],
  ]) {
    assert.equal(idle({ address }).url, url);
  }
});
