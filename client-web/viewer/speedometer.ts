import type { Body } from "../src/index.js";
import type { Connection } from "./connection.js";

const ASK_INTERVAL = 0.2;

/** Tells a body's speed. Packed snapshots hold no velocities, so it comes from the last two poses. */
export class Speedometer {
  private answer?: { body: Body; speed: number };
  private askedAt = 0;

  read(body: Body, connection: Connection): string {
    const { world, status } = connection.client;
    if (world.game.paused) return this.readPaused(body, connection);
    this.answer = undefined;
    const { state, from } = body;
    const seconds = Math.max(world.toTick - world.fromTick, 1) / (status.welcome?.tickRate ?? 1);
    const travel = Math.hypot(...state.position.map((value, axis) => value - from.position[axis]));
    return spell(travel / seconds);
  }

  /** In a pause the poses stand still though the bodies keep their speed, and only an admin can ask. */
  private readPaused(body: Body, { client, isAdmin }: Connection): string {
    if (isAdmin && client.time - this.askedAt > ASK_INTERVAL) {
      this.askedAt = client.time;
      client.send({ get: { id: body.id } }).then(
        (result) => (this.answer = { body, speed: Math.hypot(...(result.body?.velocity ?? [])) }),
        () => {}, // The body or the link has gone, which shows elsewhere.
      );
    }
    return isAdmin && this.answer?.body === body
      ? spell(this.answer.speed)
      : "unknown while paused";
  }
}

function spell(speed: number): string {
  return `${speed.toFixed(2)} m/s`;
}
