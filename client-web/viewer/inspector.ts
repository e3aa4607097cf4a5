import {
  DoubleSide,
  EdgesGeometry,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  MeshBasicMaterial,
  type Scene,
} from "three";

import type { Body, Client, Values, pb } from "../src/index.js";
import { geometryOf } from "../src/three/index.js";
import { find, onKey, setRows, setText } from "./dom.js";

const CREASE_DEGREES = 25;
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

/** The selected body: its glow in the picture, and its panel. */
export class Inspector {
  body?: Body;
  private readonly panel = find("#inspector");
  private readonly glow = new Mesh(
    undefined,
    new MeshBasicMaterial({
      color: "#ffffff",
      transparent: true,
      opacity: 0.18,
      depthTest: false,
      side: DoubleSide,
    }),
  );
  private readonly edges = new LineSegments(
    undefined,
    new LineBasicMaterial({ transparent: true, depthTest: false }),
  );
  private outlined?: pb.Body;

  constructor(scene: Scene) {
    scene.add(this.glow.add(this.edges));
    onKey("Escape", () => (this.body = undefined));
  }

  update(client: Client): void {
    if (this.body && client.world.find(this.body.id) !== this.body) this.body = undefined;
    const { body } = this;
    this.glow.visible = body !== undefined;
    this.panel.hidden = body === undefined;
    if (!body) return;

    if (body.definition !== this.outlined) this.outline(body);
    this.glow.position.fromArray(body.pose.position);
    this.glow.quaternion.fromArray(body.pose.rotation);
    setText(find("#inspector h3"), body.name || `${body.definition.prefab || "body"} ${body.id}`);
    setRows(find("#inspector dl"), describe(body, client));
  }

  private outline({ definition, isStatic }: Body): void {
    this.outlined = definition;
    this.glow.geometry.dispose();
    this.edges.geometry.dispose();
    this.glow.geometry = geometryOf(definition.shape ?? {});
    this.glow.material.opacity = isStatic ? 0.02 : 0.18;
    this.edges.material.opacity = isStatic ? 0.35 : 1;
    // Finding the creases of a whole level would take seconds.
    const isSmall = this.glow.geometry.getAttribute("position").count < 100_000;
    this.edges.geometry = new EdgesGeometry(isSmall ? this.glow.geometry : null, CREASE_DEGREES);
    this.edges.visible = isSmall;
  }
}

export function rowsOf(values: Values | object): [string, string][] {
  return Object.entries(values).map(([key, value]) => [key, spell(value)]);
}

function describe(body: Body, { world, status }: Client): [string, string][] {
  const { definition, pose, state, from } = body;
  const seconds = Math.max(world.toTick - world.fromTick, 1) / (status.welcome?.tickRate ?? 1);
  const travel = Math.hypot(...state.position.map((value, axis) => value - from.position[axis]));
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
      speed: `${(travel / seconds).toFixed(2)} m/s`,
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
