// Each message is preceded by its length as a varint.

export function framed(message: Uint8Array): Uint8Array<ArrayBuffer> {
  const prefix: number[] = [];
  let rest = message.length;
  for (; rest > 0x7f; rest >>>= 7) prefix.push((rest & 0x7f) | 0x80);
  prefix.push(rest);
  return joined([prefix, message]);
}

export function joined(pieces: ArrayLike<number>[]): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(pieces.reduce((length, piece) => length + piece.length, 0));
  let offset = 0;
  for (const piece of pieces) {
    bytes.set(piece, offset);
    offset += piece.length;
  }
  return bytes;
}

/** Finds the messages in a stream that is cut anywhere. */
export class MessageReader {
  private length = 0;
  private lengthBits = 0;
  private partial?: Uint8Array;
  private filled = 0;

  constructor(public limit: number) {}

  /** Throws RangeError for a message over the limit. */
  *read(bytes: Uint8Array): Generator<Uint8Array> {
    let offset = 0;
    while (offset < bytes.length) {
      if (!this.partial) {
        const length = this.readLength(bytes[offset++]);
        if (length === undefined) continue;
        if (offset + length <= bytes.length) {
          yield bytes.subarray(offset, (offset += length));
          continue;
        }
        this.partial = new Uint8Array(length);
        this.filled = 0;
      }
      const piece = bytes.subarray(offset, offset + this.partial.length - this.filled);
      this.partial.set(piece, this.filled);
      this.filled += piece.length;
      offset += piece.length;
      if (this.filled < this.partial.length) return;
      const whole = this.partial;
      this.partial = undefined;
      yield whole;
    }
  }

  private readLength(byte: number): number | undefined {
    const length = this.length + (byte & 0x7f) * 2 ** this.lengthBits;
    if (!(length <= this.limit)) throw new RangeError("a message is too large");
    const isWhole = byte < 0x80;
    this.length = isWhole ? 0 : length;
    this.lengthBits = isWhole ? 0 : this.lengthBits + 7;
    return isWhole ? length : undefined;
  }
}
