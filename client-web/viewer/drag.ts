import { Plane, type Ray, Vector3 } from "three";

import type { Body, Init, pb } from "../src/index.js";
import type { Connection } from "./connection.js";
import type { Pick } from "./stage.js";

const MAX_SPEED = 40;
// Commands go no faster than this, whatever the frame rate.
const INTERVAL = 1 / 60;
// It closes the gap over this time, plus twice the link's delay, or it would overshoot.
const RESPONSE_TIME = 0.08;

/** Pulls a body after the pointer. It leaves nothing on the server, should the link be lost. */
export class Drag {
  private readonly body: Body;
  private readonly plane: Plane;
  private readonly grip: Vector3;
  private readonly target: Vector3;
  private sentAt = 0;

  /** The body moves in the plane that faces this way. */
  constructor({ body, point }: Pick, facing: Vector3) {
    this.body = body;
    this.target = new Vector3(...body.pose.position);
    this.grip = this.target.clone().sub(point);
    this.plane = new Plane().setFromNormalAndCoplanarPoint(facing, point);
  }

  aim(ray: Ray): void {
    ray.intersectPlane(this.plane, this.target)?.add(this.grip);
  }

  pull(connection: Connection): void {
    const { time, world, status } = connection.client;
    if (time - this.sentAt < INTERVAL * 0.9 || world.find(this.body.id) !== this.body) return;
    const delay = (status.roundTrip ?? 0) + Math.min(time - this.sentAt, 0.1);
    this.sentAt = time;
    void connection.send(this.command(world.game.paused, RESPONSE_TIME + 2 * delay));
  }

  private command(isPaused: boolean, seconds: number): Init<pb.Command> {
    const { id, state } = this.body;
    if (isPaused) return { teleport: { id, position: this.target.toArray() } };
    const gap = this.target.clone().sub(new Vector3(...state.position));
    const velocity = gap.divideScalar(seconds).clampLength(0, MAX_SPEED).toArray();
    return { setVelocity: { id, velocity, angularVelocity: [0, 0, 0] } };
  }
}
