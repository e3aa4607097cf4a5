import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import {
  Client,
  Closed,
  MessageReader,
  Reconnection,
  Session,
  decode,
  encode,
  framed,
} from "tickwire";

import { ROOT } from "./harness.js";

const WELCOME = { welcome: { tickRate: 60 } };
const fromServer = (...messages) =>
  Buffer.concat(messages.map((message) => framed(encode("ServerMessage", message))));

function start() {
  const sent = [];
  const reader = new MessageReader(1000);
  const write = (bytes) => sent.push(decode("ClientMessage", [...reader.read(bytes)][0]));
  return { sent, session: new Session({}, write, 10, 0) };
}

test("a receipt times the definitions, unless the page was too busy to", () => {
  for (const busy of [false, true]) {
    const { sent, session } = start();
    const hear = (now, ...messages) => [...session.receive(fromServer(...messages), now)];
    const rest = [{ body: { name: "x".repeat(900) } }, { probe: { last: true } }];
    hear(0, WELCOME, { probe: {} });
    for (let now = busy ? 0.25 : 0; now < 0.5; now += 1 / 32) session.expire(now);
    hear(0.5, ...rest);
    const timed = { seconds: 0.5, bytes: fromServer(...rest).length };
    assert.deepEqual(sent.at(-1).receipt, busy ? { seconds: 0, bytes: 0 } : timed);
  }
});

test("the protocol page's example messages give its example bytes, and back", () => {
  const page = readFileSync(`${ROOT}/docs/protocol.md`, "utf8");
  const examples = [...page.matchAll(/^(client|server) +(\{.*)\n((?: +[\da-f ]+\n)+)/gm)];
  assert.ok(examples.length >= 8);
  for (const [, side, json, hex] of examples) {
    const type = side === "client" ? "ClientMessage" : "ServerMessage";
    const message = JSON.parse(json, (key, value) => (key === "epoch" ? String(value) : value));
    const [theirs] = new MessageReader(1000).read(Buffer.from(hex.replace(/\s/g, ""), "hex"));
    const ours = encode(type, message);
    assert.equal(ours.length, theirs.length, json);
    assert.deepEqual(decode(type, ours), decode(type, Uint8Array.from(theirs)));
  }
});

test("any JSON survives as a message's data", () => {
  const samples = [
    null,
    false,
    0,
    "",
    "é<b>",
    [],
    [1, [null]],
    {},
    JSON.parse('{"__proto__":{"a":1}}'),
  ];
  for (const data of samples) {
    const { message } = decode("ClientMessage", encode("ClientMessage", { message: { data } }));
    assert.deepEqual(message.data, data);
  }
});

test("an integer in the game's values is exact, or refused with advice", () => {
  const sent = (data) => decode("ClientMessage", encode("ClientMessage", { message: { data } }));
  for (const data of [Number.MAX_SAFE_INTEGER, -(2n ** 53n - 1n), 1e30]) {
    assert.equal(sent(data).message.data, Number(data));
  }
  for (const id of [Number("76561198012345678"), 76561198012345678n, -(2 ** 53), 10n ** 30n]) {
    assert.throws(() => sent({ id }), /too long to be kept exactly as a number; use a string/);
  }
});

test("a wrong command is refused with the name of the field", () => {
  const refuses = (command, reason) =>
    assert.throws(() => encode("ClientMessage", { request: { command } }), reason);
  refuses({ spawn: { postion: [0, 0, 0] } }, /spawn\.postion: there is no such field/);
  refuses({ spawn: { position: [0, NaN, 0] } }, /position: expected a finite number/);
  refuses({ spawn: { position: { x: 1 } } }, /position: expected an array/);
  refuses({ spawn: { motion: "fixed" } }, /motion: expected one of dynamic, static, kinematic/);
  refuses({ remove: { id: -1 } }, /id: expected a whole number/);
  refuses({ remove: "ball" }, /remove: expected an object/);
  refuses({ pause: {}, reset: {} }, /reset: cannot be given together with pause/);
});

test("the stream may be cut anywhere, and frames get their ticks", () => {
  const keyframe = { frame: { tick: 7, keyframe: true } };
  const bytes = fromServer(
    WELCOME,
    { body: { name: "x".repeat(300) } },
    keyframe,
    {},
    { frame: {} },
  );
  const whole = [...start().session.receive(bytes, 0)];
  assert.deepEqual(
    whole.map(({ frame }) => frame?.tick),
    [undefined, undefined, 7, undefined, 8],
  );
  for (const size of [1, 2, 3, 100]) {
    const { session } = start();
    const pieces = [];
    for (let at = 0; at < bytes.length; at += size)
      pieces.push(...session.receive(bytes.subarray(at, at + size), 0));
    assert.equal(JSON.stringify(pieces), JSON.stringify(whole));
  }
});

test("an acknowledgement rides on input, or goes alone in time", () => {
  const { session, sent } = start();
  Array.from(session.receive(fromServer(WELCOME, { frame: { tick: 5, keyframe: true } }), 0));
  session.send({ input: {} });
  assert.equal(sent.at(-1).ack, 5);
  session.expire(0);
  Array.from(session.receive(fromServer({ frame: {} }), 0.1));
  session.expire(0.2);
  assert.equal(sent.at(-1).ack, 0);
  session.expire(0.31);
  assert.equal(sent.at(-1).ack, 6);
});

test("silence ends a session, unless the page was stopped", () => {
  const { session } = start();
  for (let now = 60; now <= 69; now += 0.5) session.expire(now);
  assert.throws(() => session.expire(69.5), { code: "lost" });
});

test("a refusal and another protocol are told apart", () => {
  const receive = (bytes) => () => [...start().session.receive(bytes, 0)];
  const close = { code: "room_full", reason: "no seat" };
  assert.throws(receive(fromServer({ close })), { code: "room_full", message: /no seat/ });
  assert.throws(receive(Buffer.from([255, 255, 255, 255])), /not a Tickwire server/);
  assert.throws(() => new Client({ address: "ftp://127.0.0.1" }), /expected HOST:PORT/);
});

test("reconnecting backs off, joins anew once the seat is gone, and gives up in the end", () => {
  const lost = new Closed("", "lost");
  const reconnection = new Reconnection({ mode: "quick" }, 30);
  assert.equal(reconnection.failed(lost, 0), undefined);
  reconnection.welcomed({ room: "r1", scene: "s", resume: "secret" }, 0);
  assert.deepEqual(reconnection.hello, {
    mode: "join_or_create",
    room: "r1",
    scene: "s",
    resume: "secret",
  });
  assert.equal(reconnection.failed(new Closed("", "replaced"), 0), undefined);
  assert.equal(reconnection.failed(new Closed("", "cannot_resume"), 0), 0);
  assert.equal(reconnection.hello.resume, "");

  const waits = [];
  let now = 0;
  for (let wait; (wait = reconnection.failed(lost, now)) !== undefined; now += wait)
    waits.push(wait);
  assert.ok(waits[0] === 0 && waits[1] <= 0.25 && waits.at(-1) >= 1 && waits.at(-1) <= 2);
  assert.ok(now >= 30 && now <= 32);
});
