// Plain JavaScript has no compiler to catch a misspelt option, so the library names it.

/** Says what was expected instead of this value, or nothing if it will do. */
export type Check = (value: unknown) => string | undefined;

/** Throws a TypeError that starts with `place`. A field that is undefined counts as left out. */
export function checkFields(place: string, given: unknown, checks: Record<string, Check>): void {
  checkValue(place, given, anObject);
  for (const [name, value] of Object.entries(given as object)) {
    if (!Object.hasOwn(checks, name)) {
      const known = Object.keys(checks).join(", ");
      throw new TypeError(`${place}: there is no "${name}"; expected one of ${known}`);
    }
    if (value !== undefined) checkValue(`${place}: ${name}`, value, checks[name]);
  }
}

export function checkValue(place: string, value: unknown, check: Check): void {
  const expected = check(value);
  if (expected) throw new TypeError(`${place}: expected ${expected}`);
}

export function expecting(expected: string, holds: (value: unknown) => boolean): Check {
  return (value) => (holds(value) ? undefined : expected);
}

export function oneOf(...choices: string[]): Check {
  const expected = `one of ${choices.map((choice) => `"${choice}"`).join(", ")}`;
  return expecting(expected, (value) => choices.includes(value as string));
}

export function seconds(most = Infinity): Check {
  const expected = `seconds, from 0 ${most < Infinity ? `to ${most}` : "up"}`;
  return expecting(expected, (value) => typeof value === "number" && value >= 0 && value <= most);
}

export const anObject = expecting(
  "an object",
  (value) => typeof value === "object" && value !== null && !Array.isArray(value),
);
export const aString = expecting("a string", (value) => typeof value === "string");
export const aBoolean = expecting("true or false", (value) => typeof value === "boolean");
export const aFunction = expecting("a function", (value) => typeof value === "function");
