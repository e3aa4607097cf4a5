import {
  Box3,
  DirectionalLight,
  HemisphereLight,
  NeutralToneMapping,
  PerspectiveCamera,
  type Ray,
  Raycaster,
  Scene,
  Sphere,
  Vector2,
  Vector3,
  type WebGLRenderer,
  type Material,
} from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

import type { Body, Client, Replica } from "../src/index.js";
import { BodyMeshes, fullPageRenderer } from "../src/three/index.js";
import { CLEARED, MOVING, SCENERY, colorOf } from "./materials.js";
import { XRay } from "./x-ray.js";

const TOWARD_SUN = new Vector3(-0.45, 0.8, 0.4).normalize();
const TOWARD_EYE = new Vector3(0.25, 0.5, 0.85).normalize();
const SHADOW_PIXELS = 2048;
const FOLLOW_TIME = 0.12;
const LEAST_RADIUS = 3;

export interface Pick {
  body: Body;
  point: Vector3;
}

/** The picture: bodies, light and the camera. */
export class Stage {
  readonly scene = new Scene();
  readonly camera = new PerspectiveCamera(42);
  readonly controls: OrbitControls;
  private readonly meshes: BodyMeshes = new BodyMeshes({
    triggers: true,
    color: colorOf,
    material: (body) => this.materialOf(body),
  });
  private readonly xRay = new XRay(this.meshes);
  private readonly renderer: WebGLRenderer;
  private readonly sun = new DirectionalLight("#fff3e0", 3);
  private readonly raycaster = new Raycaster();
  private framedScene?: string;

  constructor(readonly canvas: HTMLCanvasElement) {
    this.renderer = fullPageRenderer(this.camera, { canvas, alpha: true, stencil: true });
    this.renderer.toneMapping = NeutralToneMapping;
    this.controls = new OrbitControls(this.camera, canvas);
    this.controls.enableDamping = true;
    this.controls.dampingFactor = 0.15;
    this.sun.castShadow = true;
    this.sun.shadow.mapSize.setScalar(SHADOW_PIXELS);
    this.sun.shadow.radius = 2;
    const sky = new HemisphereLight("#cfe2ff", "#59607a", 2.1);
    this.scene.add(this.meshes, sky, this.sun, this.sun.target);
  }

  /** The camera stays where it is for another room of the same scene, or after a restart. */
  update({ world, time, status: { welcome } }: Client): void {
    this.meshes.update(world);
    if (world.epoch === welcome?.epoch && welcome.scene !== this.framedScene) {
      this.framedScene = welcome.scene;
      this.frame(world);
    }
    this.xRay.update(world, this.camera, time);
  }

  /** Carries the camera along with a body, keeping its angle and distance. */
  follow(body: Body, seconds: number): void {
    const shift = new Vector3(...body.pose.position).sub(this.controls.target);
    shift.multiplyScalar(1 - Math.exp(-seconds / FOLLOW_TIME));
    this.controls.target.add(shift);
    this.camera.position.add(shift);
  }

  render(): void {
    this.controls.update();
    this.fitToDistance(this.controls.getDistance());
    this.renderer.render(this.scene, this.camera);
    this.xRay.drawThrough(this.renderer, this.scene, this.camera);
  }

  rayAt({ clientX, clientY }: MouseEvent): Ray {
    const spot = new Vector2((2 * clientX) / innerWidth - 1, 1 - (2 * clientY) / innerHeight);
    this.raycaster.setFromCamera(spot, this.camera);
    return this.raycaster.ray.clone();
  }

  /** The body under the pointer. What moves shows through scenery, and is picked through it too. */
  pick(event: MouseEvent): Pick | undefined {
    this.raycaster.ray.copy(this.rayAt(event));
    const picks = this.raycaster
      .intersectObject(this.meshes)
      .map((hit) => ({ body: this.meshes.bodyAt(hit)!, point: hit.point }));
    const moving = picks.find(({ body }) => !body.isStatic && !body.definition.trigger);
    return moving ?? picks.find(({ body }) => !this.xRay.isClear(body)) ?? picks[0];
  }

  private materialOf(body: Body): Material | undefined {
    if (body.definition.trigger) return undefined;
    if (!body.isStatic) return MOVING;
    return this.xRay.isClear(body) ? CLEARED : SCENERY;
  }

  /** Shows what moves, with its scenery unless that is far larger. */
  private frame(world: Replica): void {
    const everything = new Box3().setFromObject(this.meshes);
    const action = new Box3();
    for (const body of world.bodies.values()) {
      if (!body.isStatic) action.expandByPoint(new Vector3(...body.pose.position));
    }
    const whole = everything.getBoundingSphere(new Sphere());
    const { center, radius } = action.isEmpty() ? whole : action.getBoundingSphere(new Sphere());
    const isVast = whole.radius > 4 * Math.max(radius, 10);
    const shown = Math.max(isVast ? 2 * radius : whole.radius, LEAST_RADIUS);
    this.controls.target.copy(isVast ? center : whole.center);
    if (!isVast && !everything.isEmpty()) {
      this.controls.target.y = (whole.center.y + everything.min.y) / 2;
    }
    const distance = 1.95 * shown;
    this.camera.position.copy(this.controls.target).addScaledVector(TOWARD_EYE, distance);
  }

  /** Depth and shadows keep their precision at any zoom. */
  private fitToDistance(distance: number): void {
    this.camera.near = distance / 100;
    this.camera.far = Math.max(distance * 100, 1000);
    this.camera.updateProjectionMatrix();

    // Whole steps keep the edges of shadows from crawling as the camera zooms.
    const reach = 1.5 ** Math.ceil(Math.log(distance * 0.7) / Math.log(1.5));
    const { shadow, target, position } = this.sun;
    target.position.copy(this.controls.target);
    position.copy(target.position).addScaledVector(TOWARD_SUN, 2 * reach);
    Object.assign(shadow.camera, {
      left: -reach,
      right: reach,
      top: reach,
      bottom: -reach,
      far: 4 * reach,
    });
    shadow.camera.updateProjectionMatrix();
    shadow.normalBias = (5 * reach) / SHADOW_PIXELS;
  }
}
