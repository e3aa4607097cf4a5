import {
  DoubleSide,
  EdgesGeometry,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  MeshBasicMaterial,
  type Scene,
} from "three";

import type { Body, Replica, pb } from "../src/index.js";
import { geometryOf } from "../src/three/index.js";
import type { Connection } from "./connection.js";
import { describe } from "./describe.js";
import { find, setRows, setText } from "./dom.js";
import { Speedometer } from "./speedometer.js";

const CREASE_DEGREES = 25;
// A script may take a moment between removing a body and making its successor.
const GRACE_SECONDS = 1;

const titleOf = ({ id, name, definition }: Body): string =>
  name || `${definition.prefab || "body"} ${id}`;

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
  private readonly speedometer = new Speedometer();
  private outlined?: pb.Body;
  private seen = { epoch: "", time: 0 };

  constructor(
    scene: Scene,
    private readonly onGone: (title: string) => void,
  ) {
    scene.add(this.glow.add(this.edges));
  }

  update(connection: Connection): void {
    const { world, time } = connection.client;
    const body = this.body && this.successor(this.body, world);
    if (body) {
      this.body = body;
      this.seen = { epoch: world.epoch, time };
    } else if (this.body && time - this.seen.time > GRACE_SECONDS) {
      this.onGone(titleOf(this.body));
      this.body = undefined;
    }
    this.glow.visible = body !== undefined;
    this.panel.hidden = body === undefined;
    if (!body) return;

    if (body.definition !== this.outlined) this.outline(body);
    this.glow.position.fromArray(body.pose.position);
    this.glow.quaternion.fromArray(body.pose.rotation);
    setText(find("#inspector h3"), titleOf(body));
    setRows(find("#inspector dl"), describe(body, world, this.speedometer.read(body, connection)));
  }

  /** The body itself, or what has taken its place after a respawn, a reset or a restart. */
  private successor(body: Body, world: Replica): Body | undefined {
    if (world.find(body.id) === body) return body;
    // Ids mean nothing in another room, or after a restart that kept no checkpoint.
    const same = world.epoch === this.seen.epoch ? world.find(body.id) : undefined;
    return same ?? world.avatarOf(body.definition.player) ?? world.find(body.name);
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
