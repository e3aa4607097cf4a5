// The character mover of common/mover, among planes. Shared test vectors keep the two alike.
import { ZERO, clamp } from "../pose.js";
import type { Plane, Planes } from "./planes.js";
import {
  UP,
  type Vector,
  add,
  atMost,
  cross,
  dot,
  length,
  level,
  scale,
  subtract,
  withY,
} from "./vector.js";

export interface CharacterSettings {
  speed: number;
  acceleration: number;
  airAcceleration: number;
  jumpSpeed: number;
  maxSlope: number;
  stepHeight: number;
}

export interface MoverState {
  position: Vector;
  /** Its own, apart from `carry`. */
  velocity: Vector;
  /** The velocity of what it stands on, or last stood on. */
  carry: Vector;
  grounded: boolean;
  groundNormal: Vector;
  gravity: number;
}

const TINY = 1e-5;
const LEEWAY = 0.005; // So that a step or a slope of exactly the limit is climbed.
const MAX_WALLS = 4;
const WEDGE_PROBE = 0.05;

/** The part of a vector that leads into none of the walls: along the last, a crease, or nowhere. */
function allowed(wanted: Vector, walls: Vector[]): Vector {
  const newest = walls.at(-1)!;
  let result = subtract(wanted, scale(newest, Math.min(dot(wanted, newest), 0)));
  let isInCrease = false;
  for (const wall of walls.slice(0, -1)) {
    const crease = cross(newest, wall);
    const length2 = dot(crease, crease);
    if (dot(result, wall) > -TINY || length2 < TINY) continue;
    if (isInCrease) return ZERO;
    isInCrease = true;
    result = scale(crease, dot(wanted, crease) / length2);
  }
  return result;
}

/** How far a straight move got, what remains of it, and what stopped it. */
interface Advance {
  position: Vector;
  rest: Vector;
  met?: Plane;
}

/** One step of one character, which changes `state`. */
export class Stride {
  private wish: Vector = ZERO;

  constructor(
    private readonly state: MoverState,
    private readonly settings: CharacterSettings,
    private readonly seconds: number,
    private readonly around: Planes,
  ) {}

  take(direction: Vector, jump: boolean): void {
    const { state, settings, seconds } = this;
    this.leaveOverlaps();
    const hasGrip = state.grounded && state.velocity[1] <= 0;
    const gain = (hasGrip ? settings.acceleration : settings.airAcceleration) * seconds;
    this.wish = scale(direction, settings.speed);
    state.velocity = add(state.velocity, atMost(subtract(this.wish, level(state.velocity)), gain));
    if (jump && settings.jumpSpeed > 0 && (state.grounded || this.isWedged())) {
      state.velocity = withY(state.velocity, settings.jumpSpeed);
    }

    const walks = state.grounded && state.velocity[1] <= 0;
    if (!walks) this.leaveGround();
    const ground = walks ? this.walk() : this.fly();
    if (ground) {
      // Landing on something that moves does not change its speed through the world.
      if (!walks) state.velocity = add(state.velocity, subtract(state.carry, ground.velocity));
      state.velocity = level(state.velocity);
      state.carry = ground.velocity;
      state.groundNormal = ground.normal;
      state.grounded = true;
    } else {
      this.leaveGround();
    }
    state.position = this.slide(state.position, scale(state.carry, seconds), ground);
  }

  private isGround(plane?: Plane): boolean {
    return plane !== undefined && plane.normal[1] >= Math.cos(this.settings.maxSlope + LEEWAY);
  }

  private advance(from: Vector, move: Vector, ignore?: Plane): Advance {
    if (length(move) < TINY) return { position: from, rest: move };
    const obstacle = this.around.sweep(from, move, ignore);
    const done = obstacle ? scale(move, obstacle.distance / length(move)) : move;
    return { position: add(from, done), rest: subtract(move, done), met: obstacle?.plane };
  }

  private lift(from: Vector, height: number): Advance {
    return this.advance(from, scale(UP, height));
  }

  private slide(from: Vector, move: Vector, ignore?: Plane): Vector {
    const walls: Vector[] = [];
    while (walls.length < MAX_WALLS) {
      const { position, rest, met } = this.advance(from, move, ignore);
      from = position;
      if (!met) break;
      walls.push(met.normal);
      move = allowed(rest, walls);
    }
    return from;
  }

  /** Ground lifts it straight up, since any other way out would creep downhill. */
  private leaveOverlaps(): void {
    for (let i = 0; i < MAX_WALLS; ++i) {
      const overlap = this.around.deepestOverlap(this.state.position);
      if (!overlap) return;
      const { plane, distance } = overlap;
      const lifts = this.isGround(plane) && plane.normal[1] > 0.5;
      const wayOut = lifts ? scale(UP, 1 / plane.normal[1]) : plane.normal;
      this.state.position = this.slide(this.state.position, scale(wayOut, distance), plane);
    }
  }

  /** Between two slopes too steep to stand on, it could otherwise never get out. */
  private isWedged(): boolean {
    const { position, velocity } = this.state;
    const lower = this.slide(position, scale(UP, -WEDGE_PROBE));
    return velocity[1] <= 0 && position[1] - lower[1] < WEDGE_PROBE / 10;
  }

  /** It keeps the level speed of its platform, so that a jump comes down where it began. */
  private leaveGround(): void {
    const { state } = this;
    state.velocity = withY(state.velocity, state.velocity[1] + state.carry[1]);
    state.carry = level(state.carry);
    state.grounded = false;
  }

  /** Keeps what the walls allow of the velocity. The newest may give way. */
  private meet(wall: Plane, normal: Vector, walls: Vector[]): void {
    const { state } = this;
    const gives = dot(subtract(wall.velocity, state.carry), normal);
    const giving = scale(normal, clamp(gives, Math.min(dot(state.velocity, normal), 0), 0));
    walls.push(normal);
    state.velocity = add(allowed(subtract(state.velocity, giving), walls), giving);
  }

  private walk(): Plane | undefined {
    const { state } = this;
    const start = state.position;
    let slope = state.groundNormal;
    let move = scale(state.velocity, this.seconds);
    const walls: Vector[] = [];
    for (let i = 0; i < MAX_WALLS; ++i) {
      const alongSlope = withY(move, -dot(level(move), slope) / slope[1]);
      const { position, rest, met } = this.advance(state.position, alongSlope);
      state.position = position;
      move = level(rest);
      if (!met) break;
      if (this.isGround(met)) {
        slope = met.normal;
        continue;
      }
      const top = this.climb(move);
      if (top) return top;
      // Whatever is too steep counts as upright, or it would be climbed by leaning on it.
      const facing = level(met.normal);
      if (length(facing) < TINY) break;
      this.meet(met, scale(facing, 1 / length(facing)), walls);
      move = allowed(move, walls);
    }

    // It keeps to the ground over crests and down steps.
    const stride = length(subtract(state.position, start));
    const reach = Math.max(this.settings.stepHeight, 2 * stride) + LEEWAY;
    const lower = this.lift(state.position, -reach);
    if (!this.isGround(lower.met)) return undefined;
    state.position = lower.position;
    return lower.met;
  }

  /** Up, forward and down again, if that ends on ground no more than a step higher. */
  private climb(move: Vector): Plane | undefined {
    const start = this.state.position;
    const step = this.settings.stepHeight + LEEWAY;
    const forward = this.advance(this.lift(start, step).position, move);
    if (forward.met && length(forward.rest) > length(move) / 2) return undefined;
    const top = this.lift(forward.position, start[1] - forward.position[1]);
    if (!this.isGround(top.met)) return undefined;
    if (top.position[1] - this.lift(start, -step).position[1] > step) return undefined;
    this.state.position = top.position;
    return top.met;
  }

  private fly(): Plane | undefined {
    const { state, seconds } = this;
    const fall = state.gravity * seconds;
    let move = scale(withY(state.velocity, state.velocity[1] - fall / 2), seconds);
    state.velocity = withY(state.velocity, state.velocity[1] - fall);
    const walls: Vector[] = [];
    while (walls.length < MAX_WALLS) {
      const { position, rest, met } = this.advance(state.position, move);
      state.position = position;
      if (!met) break;
      if (this.isGround(met) && state.velocity[1] <= met.velocity[1]) return this.land(met, rest);
      const rising = Math.max(state.velocity[1], 0);
      // A steep slope is no ski jump. Nor does it break a fall, unless it makes a crease.
      const mostRise = walls.length === 0 ? state.velocity[1] : rising;
      this.meet(met, met.normal, walls);
      state.velocity = withY(state.velocity, Math.min(state.velocity[1], mostRise));
      move = allowed(rest, walls);
      // Nor can a steep one be climbed by pressing against it.
      if (rising === 0 && move[1] > 0) move = allowed(scale(UP, -fall * seconds), walls);
    }
    return undefined;
  }

  /** The rest of the move is a walk, so that landing costs no ground. */
  private land(on: Plane, rest: Vector): Plane | undefined {
    const { state } = this;
    const velocity = state.velocity;
    state.velocity = scale(level(rest), 1 / this.seconds);
    state.groundNormal = on.normal;
    const ground = this.walk();
    state.velocity = velocity;
    return ground;
  }
}
