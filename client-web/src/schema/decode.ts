import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";

import { ENUMS } from "../generated/fields.js";
import { FIELDS, type Field, type Messages, type Plain, isPackable } from "./fields.js";

const DEFAULTS: Plain = { bool: false, string: "", bytes: new Uint8Array(), fixed64: "0" };

/** Fields that were left out read as zero or empty, unless the schema lets them be absent. */
export function decode<Name extends keyof Messages>(name: Name, bytes: Uint8Array): Messages[Name] {
  return readMessage(new BinaryReader(bytes), name, bytes.length) as Messages[Name];
}

function readMessage(reader: BinaryReader, type: string, end: number): unknown {
  const fields = FIELDS.get(type)!;
  const message: Plain = {};
  for (const { name, type, label } of fields) {
    if (label === "list") message[name] = [];
    if (label === "plain") message[name] = ENUMS[type]?.[0] ?? DEFAULTS[type] ?? 0;
  }
  while (reader.pos < end) {
    const [number, wireType] = reader.tag();
    const field = fields.find((candidate) => candidate.number === number);
    if (field) readField(reader, field, wireType, message);
    else reader.skip(wireType, number);
  }
  if (reader.pos > end) throw new RangeError("a message runs past its end");
  return unwrap(type, message);
}

function readField(reader: BinaryReader, field: Field, wireType: WireType, message: Plain): void {
  const { name, type, label } = field;
  if (label !== "list") return void (message[name] = readValue(reader, type));
  const list = message[name] as unknown[];
  if (wireType === WireType.LengthDelimited && isPackable(type)) {
    const end = reader.uint32() + reader.pos;
    while (reader.pos < end) list.push(readValue(reader, type));
  } else {
    list.push(readValue(reader, type));
  }
}

function readValue(reader: BinaryReader, type: string): unknown {
  if (FIELDS.has(type)) return readMessage(reader, type, reader.uint32() + reader.pos);
  if (type in ENUMS) return ENUMS[type][reader.int32()] ?? ENUMS[type][0];
  if (type === "uint64") return Number(reader.uint64());
  if (type === "fixed64") return String(reader.fixed64());
  return reader[type as "bool" | "bytes" | "double" | "float" | "string" | "uint32"]();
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
