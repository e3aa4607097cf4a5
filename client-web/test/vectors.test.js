// The decoder and the mover against what the C++ code makes of the same inputs.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import test from "node:test";
import {
  Assembler,
  MessageReader,
  PackedDecoder,
  PackedError,
  decode,
  stepCharacter,
  toPlanePrediction,
  toSettings,
} from "tickwire";

import { BIN } from "./harness.js";
import { assertNear } from "./support.js";

function vectors(kind) {
  const bytes = execFileSync(join(BIN, "make_vectors"), [kind], { maxBuffer: Infinity });
  return [...new MessageReader(1 << 20).read(bytes)].map((message) =>
    decode("ServerMessage", message),
  );
}

const frames = vectors("packed").map(({ frame }) => frame);

test("the assembler follows a chain through its junctions", () => {
  const assembler = new Assembler({ encoding: "packed" });
  assert.ok(frames.some(({ junction }) => junction));
  for (const frame of frames) {
    const { states } = assembler.add({ frame }, 0);
    assert.deepEqual(states[0].position.map(Math.fround), frame.states[0].position);
  }
});

test("both decoders give the same bodies, with the same bits in each position", () => {
  assert.equal(frames.length, 600);
  const decoder = new PackedDecoder();
  const exactly = ({ id, position, teleports, asleep }) => [
    id,
    position.map(Math.fround),
    teleports,
    asleep,
  ];
  for (const frame of frames) {
    if (frame.junction) decoder.forgetMotion();
    const { keyframe, spacing, removed, states } = decoder.decode(frame.packed);
    assert.deepEqual([keyframe, spacing, removed], [frame.keyframe, frame.tick, frame.removed]);
    assert.deepEqual(states.map(exactly), frame.states.map(exactly));
    states.forEach(({ rotation }, index) =>
      assertNear(rotation, frame.states[index].rotation, 1e-7),
    );
  }
});

test("a block that is cut short is refused, and so is all but a keyframe after it", () => {
  const [keyframe, delta] = frames.map(({ packed }) => packed);
  const decoder = new PackedDecoder();
  for (let length = 0; length < delta.length; ++length) {
    assert.equal(decoder.decode(keyframe).states.length, 40);
    assert.throws(() => decoder.decode(delta.subarray(0, length)), PackedError);
    assert.throws(() => decoder.decode(delta), /only a keyframe/);
  }
});

test("both movers take the same steps", () => {
  const messages = vectors("mover");
  const steps = messages.length / 4;
  assert.equal(steps, 18_000);
  const numbers = ({ state, planes }) => [
    ...[state.position, state.velocity, state.carry, state.groundNormal].flat(),
    Number(state.grounded),
    ...planes.map(({ gap }) => gap),
  ];
  const unlike = [];
  for (let step = 0; step < steps; ++step) {
    const [{ body }, before, { event }, after] = messages.slice(4 * step, 4 * step + 4);
    const ours = numbers(
      stepCharacter(
        toPlanePrediction(before.header.mover),
        toSettings(body.character),
        event.input,
        1 / 60,
      ),
    );
    const theirs = numbers(toPlanePrediction(after.header.mover));
    if (ours.some((value, index) => !(Math.abs(value - theirs[index]) < 1e-3)))
      unlike.push(`step ${step}: ${ours} against ${theirs}`);
  }
  assert.deepEqual(unlike.slice(0, 2), [], `${unlike.length} steps differ`);
});
