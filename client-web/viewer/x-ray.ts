// Scenery never hides what moves. Walls and roofs that are in the way turn to glass, and whatever is
// still behind something, such as a level's one mesh, shows through it.
import {
  type Camera,
  EqualStencilFunc,
  GreaterDepth,
  type Mesh,
  MeshLambertMaterial,
  Raycaster,
  type Scene,
  Vector3,
  type WebGLRenderer,
  ZeroStencilOp,
} from "three";

import type { Body, Replica } from "../src/index.js";
import type { Batch } from "../src/three/batch.js";
import type { BodyMeshes } from "../src/three/index.js";
import { CLEARED, MOVING, SCENERY_IN_FRONT } from "./materials.js";

const LOOK_INTERVAL = 0.3;
const SAMPLES = 12;
// A pillar that a ball rolls behind stays as it is. A wall that hides this share of the sample clears.
const IN_THE_WAY = 0.2;
// It stays clear for this long afterwards, so that it does not flicker.
const LINGER_SECONDS = 3;
const MOVING_LAYER = 1;

const THROUGH = new MeshLambertMaterial({
  transparent: true,
  opacity: 0.45,
  depthFunc: GreaterDepth,
  depthWrite: false,
  stencilWrite: true,
  stencilRef: SCENERY_IN_FRONT,
  stencilFunc: EqualStencilFunc,
  stencilZPass: ZeroStencilOp, // Each pixel is tinted once, however deep the pile.
});

/** A mesh or a heightfield is also the ground, and rays against it are slow. */
function canClear({ isStatic, definition: { shape, trigger } }: Body): boolean {
  return isStatic && !trigger && !shape?.mesh && !shape?.heightfield;
}

export class XRay {
  private readonly clearUntil = new Map<Body, number>();
  private readonly raycaster = new Raycaster();
  private lookedAt = -Infinity;

  constructor(private readonly meshes: BodyMeshes) {}

  isClear(body: Body): boolean {
    return this.clearUntil.has(body);
  }

  update(world: Replica, camera: Camera, now: number): void {
    if (now - this.lookedAt < LOOK_INTERVAL) return;
    this.lookedAt = now;
    for (const body of this.inTheWay(world, camera.position)) {
      const wasClear = this.isClear(body);
      this.clearUntil.set(body, now + LINGER_SECONDS);
      if (!wasClear) this.meshes.redraw(body);
    }
    for (const [body, until] of this.clearUntil) {
      if (now <= until) continue;
      this.clearUntil.delete(body);
      if (world.find(body.id) === body) this.meshes.redraw(body);
    }
    for (const batch of this.meshes.children as Mesh[]) {
      if (batch.material === CLEARED) batch.castShadow = false;
    }
  }

  /** Draws the hidden parts of what moves over the picture that the renderer has just made. */
  drawThrough(renderer: WebGLRenderer, scene: Scene, camera: Camera): void {
    scene.traverse((object) => {
      const isMoving = (object as Mesh).material === MOVING;
      if (isMoving || "isLight" in object) object.layers.enable(MOVING_LAYER);
    });
    camera.layers.set(MOVING_LAYER);
    scene.overrideMaterial = THROUGH;
    renderer.autoClear = renderer.shadowMap.autoUpdate = false;
    renderer.render(scene, camera);
    renderer.autoClear = renderer.shadowMap.autoUpdate = true;
    scene.overrideMaterial = null;
    camera.layers.set(0);
  }

  private inTheWay(world: Replica, eye: Vector3): Body[] {
    const moving = [...world.bodies.values()].filter((body) => !body.isStatic);
    const stride = Math.ceil(moving.length / SAMPLES);
    const sample = moving.filter((_, index) => index % stride === 0);
    const scenery = (this.meshes.children as Batch[]).filter(
      ({ instances }) => instances && canClear(instances[0].body),
    );
    const hidden = new Map<Body, number>();
    for (const { pose } of sample) {
      const place = new Vector3(...pose.position);
      // A roof is in the way even when the eye sees under it, as it leaves everything in shadow.
      const hits = [eye, place.clone().setY(Math.max(eye.y, place.y))].flatMap((from) => {
        this.raycaster.far = from.distanceTo(place);
        this.raycaster.set(from, place.clone().sub(from).normalize());
        return this.raycaster.intersectObjects(scenery, false);
      });
      for (const body of new Set(hits.map((hit) => this.meshes.bodyAt(hit)!))) {
        hidden.set(body, (hidden.get(body) ?? 0) + 1);
      }
    }
    return [...hidden.keys()].filter((body) => hidden.get(body)! >= IN_THE_WAY * sample.length);
  }
}
