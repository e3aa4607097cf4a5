import { BinaryWriter, WireType } from "@bufbuild/protobuf/wire";

import { ENUMS } from "../generated/fields.js";
import { FIELDS, type Field, type Init, type Messages, type Plain, isPackable } from "./fields.js";

const WIRE_TYPES: Record<string, WireType> = {
  float: WireType.Bit32,
  double: WireType.Bit64,
  fixed64: WireType.Bit64,
};

/** Throws a TypeError that names the field, if one is unknown or of the wrong type. */
export function encode<Name extends keyof Messages>(
  name: Name,
  message: Init<Messages[Name]>,
): Uint8Array {
  const writer = new BinaryWriter();
  writeMessage(writer, name, message, "");
  return writer.finish();
}

function check(condition: unknown, path: string, problem: string): asserts condition {
  if (!condition) throw new TypeError(`${path}: ${problem}`);
}

function writeMessage(writer: BinaryWriter, type: string, given: unknown, path: string): void {
  const isObject = typeof given === "object" && given !== null && !Array.isArray(given);
  check(isObject || type.endsWith("Value"), path, "expected an object");
  let choice: string | undefined;
  for (const [name, value] of Object.entries(wrap(type, given, path))) {
    if (value === undefined) continue;
    const field = FIELDS.get(type)!.find((candidate) => candidate.name === name);
    const fieldPath = path ? `${path}.${name}` : name;
    check(field, fieldPath, "there is no such field");
    if (field.label === "oneof") {
      check(!choice, fieldPath, `cannot be given together with ${choice}`);
      choice = name;
    }
    writeField(writer, field, value, fieldPath);
  }
}

function writeField(writer: BinaryWriter, field: Field, value: unknown, path: string): void {
  const { number, type, label } = field;
  const isList = label === "list";
  check(!isList || Array.isArray(value) || ArrayBuffer.isView(value), path, "expected an array");
  const items = isList ? (value as unknown[]) : [value];
  if (isList && isPackable(type)) {
    writer.tag(number, WireType.LengthDelimited).fork();
    for (const item of items) writeValue(writer, type, item, path);
    writer.join();
    return;
  }
  const wireType = isPackable(type)
    ? (WIRE_TYPES[type] ?? WireType.Varint)
    : WireType.LengthDelimited;
  for (const item of items) writeValue(writer.tag(number, wireType), type, item, path);
}

function writeValue(writer: BinaryWriter, type: string, value: unknown, path: string): void {
  if (FIELDS.has(type)) {
    writeMessage(writer.fork(), type, value, path);
    writer.join();
  } else if (type in ENUMS) {
    const found = Object.entries(ENUMS[type]).find(
      ([, name]) => name === String(value).toLowerCase(),
    );
    check(found, path, `expected one of ${Object.values(ENUMS[type]).join(", ")}`);
    writer.int32(Number(found[0]));
  } else if (type === "bool") {
    check(typeof value === "boolean", path, "expected true or false");
    writer.bool(value);
  } else if (type === "string" || type === "fixed64") {
    check(typeof value === "string", path, "expected a string");
    writer[type](value);
  } else if (type === "bytes") {
    writer.bytes(value as Uint8Array);
  } else {
    check(typeof value === "number" && Number.isFinite(value), path, "expected a finite number");
    const fits = Number.isInteger(value) && value >= 0 && (type === "uint64" || value < 2 ** 32);
    check(fits || !type.startsWith("uint"), path, "expected a whole number from 0 up");
    writer[type as "double" | "float" | "sint32" | "uint32" | "uint64"](value);
  }
}

/** JSON values travel in protobuf's wrappers for them. */
function wrap(type: string, value: unknown, path: string): Plain {
  if (type === "ListValue") return { values: value };
  if (type === "Struct") {
    const entries = Object.entries(value as Plain).filter(([, item]) => item !== undefined);
    return { entries: entries.map(([key, item]) => ({ key, value: item })) };
  }
  if (type !== "Value") return value as Plain;
  if (value === null || value === undefined) return { nullValue: "null_value" };
  if (Array.isArray(value)) return { listValue: value };
  if (typeof value === "boolean") return { boolValue: value };
  if (typeof value === "number" || typeof value === "bigint") {
    // A number in the range of 64-bit ids has been rounded already. A larger one is a measurement.
    const size = Math.abs(Number(value));
    const isExact =
      size <= Number.MAX_SAFE_INTEGER || (typeof value === "number" && size > 2 ** 64);
    const problem = `${value} is too long to be kept exactly as a number; use a string`;
    check(isExact || Number.isNaN(size), path, problem);
    return { numberValue: Number(value) };
  }
  return typeof value === "string" ? { stringValue: value } : { structValue: value };
}
