import type * as pb from "./generated/pb.js";
import { PackedDecoder } from "./packed/decoder.js";
import { type BodyState, toQuat, toVec3 } from "./pose.js";

export interface Changes {
  removed: number[];
  /** By rising id. */
  states: BodyState[];
}

/** Reads the bodies out of a chain of frames, or of one region's parts, in either encoding. */
export class FrameReader {
  private readonly decoder = new PackedDecoder();

  /** Throws PackedError. */
  read({ packed, junction, removed, states }: pb.Frame): Changes {
    if (packed.length === 0) return { removed, states: states.map(toState) };
    if (junction) this.decoder.forgetMotion();
    return this.decoder.decode(packed);
  }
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
