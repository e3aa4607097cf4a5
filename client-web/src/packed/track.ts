import { FREQUENCIES } from "../generated/tables.js";
import { PackedError, type Reader, makeTables } from "./rans.js";

/** A position's x, y and z, then a rotation's x, y, z and w. */
export const CHANNELS = 7;

// After a track's point come these three for each channel. Their sums wrap at 32 bits.
const VELOCITY = CHANNELS;
const LAST = 2 * CHANNELS;
const ACTIVITY = 3 * CHANNELS;

const MAX_LAST = 2;
const MAX_MAGNITUDE = 64;
const ACTIVITY_UNIT = 64;
const UNKNOWN_ACTIVITY = 4 * ACTIVITY_UNIT;
const JUNCTION_COARSENESS = 3;
const TOP_LEVEL = 8;
const TRENDS = 4;
const ESCAPE = 15;

const TABLES = makeTables(FREQUENCIES);

/** A body as the chain knows it. While it is awake, each block moves it on. */
export class Track {
  readonly values = new Int32Array(4 * CHANNELS);

  constructor(
    readonly id: number,
    readonly asleep: boolean,
    readonly teleports: number,
  ) {}

  readPredictors(reader: Reader): void {
    for (let i = 0; i < CHANNELS; ++i) {
      this.values[VELOCITY + i] = reader.signedNumber();
      const last = (this.values[LAST + i] = reader.signedNumber());
      const activity = (this.values[ACTIVITY + i] = reader.number());
      requireInRange(Math.abs(last) <= MAX_LAST && activity <= MAX_MAGNITUDE * ACTIVITY_UNIT);
    }
  }

  /** From one coarseness to another. Halves round away from zero. */
  rescale(from: number, to: number): void {
    for (let i = 0; i < CHANNELS; ++i) {
      const value = this.values[i];
      this.values[i] = Math.sign(value) * Math.round(Math.abs(value) * 2 ** (from - to));
    }
  }

  forgetMotion(coarseness: number): void {
    const common = Math.max(coarseness, JUNCTION_COARSENESS);
    this.rescale(coarseness, common);
    this.rescale(common, coarseness);
    this.values.fill(0, VELOCITY, ACTIVITY).fill(UNKNOWN_ACTIVITY, ACTIVITY);
    // Whether a chain holds q or -q depends on the way that it came.
    const rotation = this.values.subarray(3, CHANNELS);
    const leading = rotation.find((part) => part !== 0) ?? 0;
    if (leading < 0) rotation.set(rotation.map((part) => -part));
  }

  readMove(reader: Reader): void {
    const values = this.values;
    for (let i = 0; i < CHANNELS; ++i) {
      const velocity = values[VELOCITY + i];
      const last = values[LAST + i];
      const activity = values[ACTIVITY + i];
      const level = Math.min(31 - Math.clz32((activity >> 2) | 1), TOP_LEVEL);
      const trend = Math.abs(last) + ((last | velocity) !== 0 ? 1 : 0);

      const mirror = last >> 31;
      const residual = ((readResidual(reader, level * TRENDS + trend) ^ mirror) - mirror) | 0;
      const size = Math.min(Math.abs(residual), MAX_MAGNITUDE);
      values[VELOCITY + i] = velocity + residual;
      values[LAST + i] = Math.max(-MAX_LAST, Math.min(residual, MAX_LAST));
      values[ACTIVITY + i] = activity + ((size * ACTIVITY_UNIT - activity) >> 2);
      values[i] += values[VELOCITY + i];
    }
  }
}

export function requireInRange(condition: boolean): void {
  if (!condition) throw new PackedError("a packed block holds a number out of range");
}

function readResidual(reader: Reader, row: number): number {
  const symbol = reader.symbol(TABLES, row);
  let size = (symbol + 1) >> 1;
  if (size > 2) {
    if (symbol === ESCAPE) return reader.signedNumber();
    size = (1 << (size - 2)) + reader.bits(size - 2) + 1;
  }
  return Math.imul(size, (symbol & 1) * 2 - 1);
}
