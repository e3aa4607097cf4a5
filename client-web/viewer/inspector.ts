import {
  DoubleSide,
  EdgesGeometry,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  MeshBasicMaterial,
  type Scene,
} from "three";

import type { Body, Client, pb } from "../src/index.js";
import { geometryOf } from "../src/three/index.js";
import { describe } from "./describe.js";
import { find, onKey, setRows, setText } from "./dom.js";

const CREASE_DEGREES = 25;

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
