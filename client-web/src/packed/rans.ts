// The entropy coder: rANS, with a 32-bit state that is refilled 16 bits at a time.

const SLOT_BITS = 11;
const SLOTS = 1 << SLOT_BITS;
const LOWEST_STATE = 1 << 16;
const LENGTH_BITS = 5; // Of a number's bit length, less one.

export class PackedError extends Error {
  override name = "PackedError";
}

/** For each row and slot, in one word: the symbol, the slot's place in its range, and its size. */
export function makeTables(frequencies: number[][]): Int32Array {
  const tables = new Int32Array(frequencies.length * SLOTS);
  let slot = 0;
  for (const row of frequencies) {
    row.forEach((size, symbol) => {
      for (let place = 0; place < size; ++place) {
        tables[slot++] = (size << 16) | (place << 4) | symbol;
      }
    });
  }
  return tables;
}

/** Throws PackedError when it runs out of bytes. */
export class Reader {
  private state = 0; // Its bits are unsigned; holding them signed keeps to integer arithmetic.
  private offset = 0;

  constructor(private readonly bytes: Uint8Array) {
    this.state = (this.word() << 16) | this.word();
  }

  symbol(tables: Int32Array, row: number): number {
    const entry = tables[(row << SLOT_BITS) | (this.state & (SLOTS - 1))];
    this.consume((entry >> 4) & (SLOTS - 1), entry >> 16);
    return entry & 15;
  }

  bits(count: number): number {
    let value = 0;
    for (let done = 0; done < count; done += SLOT_BITS) {
      const spareBits = SLOT_BITS - Math.min(count - done, SLOT_BITS);
      const slot = this.state & (SLOTS - 1);
      value |= (slot >> spareBits) << done;
      this.consume(slot & ((1 << spareBits) - 1), 1 << spareBits);
    }
    return value;
  }

  number(): number {
    if (this.bits(1) === 0) return 0;
    const lowBits = this.bits(LENGTH_BITS);
    return ((1 << lowBits) | this.bits(lowBits)) >>> 0;
  }

  signedNumber(): number {
    const zigzag = this.number();
    return (zigzag >>> 1) ^ -(zigzag & 1);
  }

  /** A whole block ends in the state that its writer began with. */
  finish(): void {
    if (this.state !== LOWEST_STATE || this.offset !== this.bytes.length) {
      throw new PackedError("a packed block is damaged");
    }
  }

  private consume(place: number, size: number): void {
    const state = (Math.imul(size, this.state >>> SLOT_BITS) + place) | 0;
    this.state = state >>> 16 === 0 ? (state << 16) | this.word() : state;
  }

  private word(): number {
    if (this.offset + 2 > this.bytes.length) throw new PackedError("a packed block is cut short");
    return (this.bytes[this.offset++] << 8) | this.bytes[this.offset++];
  }
}
