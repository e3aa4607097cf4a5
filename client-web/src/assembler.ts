import type * as pb from "./generated/pb.js";
import { PackedDecoder } from "./packed/decoder.js";
import { type BodyState, toQuat, toVec3 } from "./pose.js";
import type { Update } from "./update.js";

/** Gathers a session's definitions, events and frames into updates, decoding either encoding. */
export class Assembler {
  private readonly decoder = new PackedDecoder();
  private readonly shapes = new Map<number, pb.Shape | undefined>(); // By slot.
  private next = nothingYet(true);

  constructor(private readonly welcome: pb.Welcome) {}

  /** A frame completes an update. Throws PackedError. */
  add(message: pb.ServerMessage, arrival: number): Update | undefined {
    const { shape, shapeSlot, body, event, header, frame } = message;
    if (shape) this.shapes.set(shape.slot, shape.shape);
    if (body && shapeSlot) body.shape = this.shapes.get(shapeSlot);
    if (body) this.next.defined.set(body.id, body);
    if (event) this.next.events.push(event);
    if (header) this.next.header = header;
    if (!frame) return undefined;

    if (frame.junction) this.decoder.forgetMotion();
    const { epoch, tickRate, encoding } = this.welcome;
    const { removed, states } =
      encoding === "packed"
        ? this.decoder.decode(frame.packed)
        : { removed: frame.removed, states: frame.states.map(toState) };
    const { tick, keyframe } = frame;
    const update = { epoch, tickRate, tick, arrival, keyframe, removed, states, ...this.next };
    this.next = nothingYet(false);
    return update;
  }
}

function nothingYet(first: boolean): Pick<Update, "first" | "defined" | "events" | "header"> {
  return { first, defined: new Map(), events: [], header: undefined };
}

function toState(state: pb.State): BodyState {
  return {
    id: state.id,
    position: toVec3(state.position),
    rotation: toQuat(state.rotation),
    velocity: toVec3(state.velocity),
    angularVelocity: toVec3(state.angularVelocity),
    teleports: state.teleports,
    asleep: state.asleep,
  };
}
