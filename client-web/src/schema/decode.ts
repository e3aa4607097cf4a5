import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";

import { ENUMS } from "../generated/fields.js";
import { FIELDS, type Field, type Messages, type Plain, isPackable } from "./fields.js";

const DEFAULTS: Plain = { bool: false, string: "", bytes: new Uint8Array(), fixed64: "0" };

type Read = (reader: BinaryReader) => unknown;

const SCALARS: Record<string, Read> = {
  bool: (reader) => reader.bool(),
  bytes: (reader) => reader.bytes(),
  double: (reader) => reader.double(),
  fixed64: (reader) => String(reader.fixed64()),
  float: (reader) => reader.float(),
  sint32: (reader) => reader.sint32(),
  string: (reader) => reader.string(),
  uint32: (reader) => reader.uint32(),
  uint64: (reader) => Number(reader.uint64()),
};

/** All that can be known of a type of message before reading one. */
class Layout {
  private static readonly known = new Map<string, Layout>();
  private readonly defaults: Plain = {};
  private readonly lists: string[] = [];
  /** By number. */
  private readonly fields: (Field & { read: Read; packable: boolean })[] = [];

  static of(type: string): Layout {
    return Layout.known.get(type) ?? new Layout(type);
  }

  private constructor(private readonly type: string) {
    Layout.known.set(type, this); // First, since a message may hold its own type.
    for (const field of FIELDS.get(type)!) {
      const { number, name, type, label } = field;
      this.fields[number] = { ...field, read: readerOf(type), packable: isPackable(type) };
      if (label === "list") this.lists.push(name);
      if (label === "list" || label === "plain") {
        this.defaults[name] = ENUMS[type]?.[0] ?? DEFAULTS[type] ?? 0;
      }
    }
  }

  read(reader: BinaryReader, end: number): unknown {
    const message = { ...this.defaults };
    for (const name of this.lists) message[name] = [];
    while (reader.pos < end) {
      const [number, wireType] = reader.tag();
      const field = this.fields[number];
      if (!field) {
        reader.skip(wireType, number);
      } else if (field.label !== "list") {
        message[field.name] = field.read(reader);
      } else if (field.packable && wireType === WireType.LengthDelimited) {
        const list = message[field.name] as unknown[];
        const listEnd = reader.uint32() + reader.pos;
        while (reader.pos < listEnd) list.push(field.read(reader));
      } else {
        (message[field.name] as unknown[]).push(field.read(reader));
      }
    }
    if (reader.pos > end) throw new RangeError("a message runs past its end");
    return unwrap(this.type, message);
  }
}

function readerOf(type: string): Read {
  if (FIELDS.has(type)) {
    const layout = Layout.of(type);
    return (reader) => layout.read(reader, reader.uint32() + reader.pos);
  }
  const names = ENUMS[type];
  return names ? (reader) => names[reader.int32()] ?? names[0] : SCALARS[type];
}

/** Fields that were left out read as zero or empty, unless the schema lets them be absent. */
export function decode<Name extends keyof Messages>(name: Name, bytes: Uint8Array): Messages[Name] {
  return Layout.of(name).read(new BinaryReader(bytes), bytes.length) as Messages[Name];
}

/** Protobuf's wrappers for JSON become the values that they stand for. */
function unwrap(type: string, message: Plain): unknown {
  switch (type) {
    case "Struct":
      return Object.fromEntries((message.entries as Plain[]).map(({ key, value }) => [key, value]));
    case "ListValue":
      return message.values;
    case "Value":
      return message.nullValue ? null : (Object.values(message)[0] ?? null);
    default:
      return message;
  }
}
