// The packed snapshot encoding, specified in docs/packed.md.
import { type BodyState, ZERO } from "../pose.js";
import { PackedError, Reader } from "./rans.js";
import { CHANNELS, Track, requireInRange } from "./track.js";

const DELTA = 0;
const KEYFRAME = 1;
const BARE_KEYFRAME = 2;
const MAX_COARSENESS = 6;
const STEPS_PER_METRE = 1024;
const LARGEST = 0xffffffff;

export interface PackedBlock {
  /** If so, `states` holds every body that exists. */
  keyframe: boolean;
  coarseness: number;
  spacing: number;
  /** The bodies that are awake or changed, by rising id. */
  states: BodyState[];
  removed: number[];
}

/** Follows a chain of blocks, which it needs all of, in order, from a keyframe on. */
export class PackedDecoder {
  private tracks: Track[] = [];
  private coarseness = 0;
  private inStep = true;

  /** Throws PackedError if the block is damaged, and from then on for all but a keyframe. */
  decode(bytes: Uint8Array): PackedBlock {
    const wasInStep = this.inStep;
    this.inStep = false;
    const reader = new Reader(bytes);
    const { kind, coarseness, spacing } = this.readHeader(reader);
    const keyframe = kind !== DELTA;
    if (!wasInStep && !keyframe) {
      throw new PackedError("only a keyframe can follow a damaged packed block");
    }

    const removed = keyframe ? [] : readRemoved(reader);
    const placed = kind === BARE_KEYFRAME ? readBarePlacements(reader) : readPlacements(reader);
    const kept = keyframe ? [] : without(this.tracks, removed, placed);
    for (const track of kept) track.readMove(reader);
    const all = placed.length === 0 ? kept : kept.concat(placed).sort((a, b) => a.id - b.id);
    this.tracks = placed.length === 0 ? kept : all.filter((track) => !track.asleep);
    if (kind === KEYFRAME) for (const track of this.tracks) track.readPredictors(reader);
    reader.finish();

    this.inStep = true;
    const step = 2 ** coarseness / STEPS_PER_METRE;
    const states = all.map((track) => stateOf(track, track.asleep ? 1 / STEPS_PER_METRE : step));
    return { keyframe, coarseness, spacing, states, removed };
  }

  /** Call it before decoding the block of a frame that is marked as a junction. */
  forgetMotion(): void {
    for (const track of this.tracks) track.forgetMotion(this.coarseness);
  }

  private readHeader(reader: Reader): { kind: number; coarseness: number; spacing: number } {
    const kind = reader.number();
    if (kind > BARE_KEYFRAME)
      throw new PackedError("a packed block is damaged, or of a newer format");
    const coarseness = reader.number();
    const skipped = reader.number();
    requireInRange(coarseness <= MAX_COARSENESS && skipped < LARGEST);
    if (coarseness !== this.coarseness) {
      for (const track of this.tracks) track.rescale(this.coarseness, coarseness);
    }
    this.coarseness = coarseness;
    return { kind, coarseness, spacing: skipped + 1 };
  }
}

function readId(reader: Reader, previous = 0): number {
  const id = reader.number() + previous + 1;
  requireInRange(id <= LARGEST);
  return id;
}

// A count is never trusted with memory: each entry takes bits, so a false one runs out of them.
function readRemoved(reader: Reader): number[] {
  const removed: number[] = [];
  for (let left = reader.number(); left > 0; --left) removed.push(readId(reader, removed.at(-1)));
  return removed;
}

function readPlacements(reader: Reader): Track[] {
  const placed: Track[] = [];
  for (let left = reader.number(); left > 0; --left) {
    const before = placed.at(-1);
    const track = new Track(readId(reader, before?.id), reader.bits(1) !== 0, reader.number());
    for (let i = 0; i < CHANNELS; ++i) {
      track.values[i] = (before?.values[i] ?? 0) + reader.signedNumber();
    }
    placed.push(track);
  }
  return placed;
}

function readBarePlacements(reader: Reader): Track[] {
  const placed: Track[] = [];
  for (const asleep of [false, true]) {
    let left = reader.number();
    if (left === 0) continue;
    const ranges = Array.from({ length: CHANNELS }, () => [reader.signedNumber(), reader.number()]);
    requireInRange(ranges.every(([, width]) => width <= 32));
    for (let id = 0; left > 0; --left) {
      id = readId(reader, id);
      const track = new Track(id, asleep, reader.number());
      ranges.forEach(([least, width], i) => (track.values[i] = least + reader.bits(width)));
      placed.push(track);
    }
  }
  return placed;
}

function without(tracks: Track[], removed: number[], placed: Track[]): Track[] {
  if (removed.length === 0 && placed.length === 0) return tracks;
  const ended = new Set(removed.concat(placed.map((track) => track.id)));
  return tracks.filter((track) => !ended.has(track.id));
}

function stateOf({ id, values, teleports, asleep }: Track, step: number): BodyState {
  const x = values[3];
  const y = values[4];
  const z = values[5];
  const w = values[6];
  // With w at or above zero a rotation has one spelling.
  const length = Math.sqrt(x * x + y * y + z * z + w * w) * (w < 0 ? -1 : 1);
  return {
    id,
    position: [values[0] * step, values[1] * step, values[2] * step],
    rotation: length === 0 ? [0, 0, 0, 1] : [x / length, y / length, z / length, w / length],
    velocity: ZERO,
    angularVelocity: ZERO,
    teleports,
    asleep,
  };
}
