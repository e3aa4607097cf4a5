// Bodies and values, as rows of text for the panels.
import type { Body, Replica, pb } from "../src/index.js";

const MAX_TEXT = 200;
// These have rows of their own, or are not part of a definition.
const TOLD_APART = new Set([
  "id",
  "name",
  "shape",
  "motion",
  "data",
  "position",
  "rotation",
  "velocity",
  "angularVelocity",
]);

export function rowsOf(values: object): [string, string][] {
  return Object.entries(values).map(([key, value]) => [key, spell(value)]);
}

export function describe(body: Body, world: Replica, speed: string): [string, string][] {
  const { definition, pose, state } = body;
  const fixed = (values: number[]): string => values.map((value) => value.toFixed(2)).join(", ");
  const settings = Object.entries(definition).filter(
    ([key, value]) => !TOLD_APART.has(key) && value !== "" && (key !== "player" || value !== 0),
  );
  return rowsOf({
    id: body.id,
    motion: definition.motion ?? "dynamic",
    shape: describeShape(definition.shape ?? {}),
    ...(!body.isStatic && {
      state: state.asleep ? "asleep" : "awake",
      speed,
    }),
    position: fixed(pose.position),
    rotation: fixed(pose.rotation),
    ...Object.fromEntries(settings),
  }).concat(rowsOf(definition.data ?? {}), rowsOf(world.game.bodyValues(body.id)));
}

function describeShape({
  box,
  sphere,
  capsule,
  cylinder,
  hull,
  mesh,
  heightfield,
  compound,
}: pb.Shape): string {
  const round = capsule ?? cylinder;
  if (box) return `box ${box.size.map(spell).join(" × ")}`;
  if (sphere) return `sphere, r ${spell(sphere.radius)}`;
  if (round)
    return `${capsule ? "capsule" : "cylinder"}, r ${spell(round.radius)}, h ${spell(round.height)}`;
  if (hull) return `hull of ${hull.points.length / 3} points`;
  if (mesh) return `${mesh.indices.length / 3} triangles`;
  if (heightfield) return `heightfield ${heightfield.columns} × ${heightfield.rows}`;
  return `compound of ${compound?.children.length}`;
}

/** Single-precision numbers lose their false digits. */
function spell(value: unknown): string {
  const tidy = (_key: string, item: unknown): unknown =>
    typeof item === "number" && !Number.isInteger(item) ? Number(item.toPrecision(6)) : item;
  const text = typeof value === "string" ? value : JSON.stringify(value, tidy);
  return text.length > MAX_TEXT ? `${text.slice(0, MAX_TEXT)}…` : text;
}
