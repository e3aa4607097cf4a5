import { type Changes, FrameReader } from "./frame-reader.js";
import type * as pb from "./generated/pb.js";
import type { BodyState } from "./pose.js";

/** Joins the parts that a room with a view radius sends, so that no seam between regions shows. */
export class RegionAssembler {
  private readonly readers = new Map<number, FrameReader>(); // By region.
  private readonly holders = new Map<number, number>(); // The region of each body.
  private readonly states: BodyState[] = [];
  private readonly released: number[] = []; // By their regions. Another may yet take them up.

  /** Throws PackedError. */
  add(part: pb.Frame): void {
    const { region, keyframe } = part;
    if (keyframe && this.readers.delete(region)) {
      for (const id of this.holders.keys()) this.release(id, region);
    }
    if (keyframe && part.packed.length === 0 && part.states.length === 0) return;

    const reader = this.readers.get(region) ?? new FrameReader();
    this.readers.set(region, reader);
    const { removed, states } = reader.read(part);
    for (const id of removed) this.release(id, region);
    for (const state of states) {
      this.holders.set(state.id, region);
      this.states.push(state);
    }
  }

  /** What the parts since the last call add up to. */
  finish(): Changes {
    return {
      removed: this.released.splice(0).filter((id) => !this.holders.has(id)),
      states: this.states.splice(0).sort((a, b) => a.id - b.id),
    };
  }

  private release(id: number, region: number): void {
    if (this.holders.get(id) !== region) return;
    this.holders.delete(id);
    this.released.push(id);
  }
}
