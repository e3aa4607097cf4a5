// The character mover of common/mover, among planes. Shared test vectors keep the two alike.
import type * as pb from "../generated/pb.js";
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
  mode: NonNullable<pb.Character["mode"]>;
}

export interface Intent {
  right: number;
  back: number;
  yaw: number;
  pitch: number;
  jump: boolean;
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
const SLOWED = 0.5;

/** The velocity that an intent asks for, as a share of the character's speed. */
function wishedShare(intent: Intent, mode: CharacterSettings["mode"], grounded: boolean): Vector {
  const { right, back, yaw, pitch, jump } = intent;
  const [sine, cosine] = [Math.sin(yaw), Math.cos(yaw)];
  const turned = (x: number, z: number): Vector =>
    atMost([x * cosine + z * sine, 0, z * cosine - x * sine], 1);
  if (mode === "walk") return turned(right, back);
  if (mode === "climb") {
    if (jump) return turned(0, 1);
    if (grounded && back >= 0) return turned(right, back);
    // It presses forward on the way up, which takes it over the top.
    return scale(withY(turned(right, Math.min(back, 0)), -back), SLOWED);
  }
  const rise = Number(jump) - back * Math.sin(pitch);
  const share = atMost(withY(turned(right, back * Math.cos(pitch)), rise), 1);
  return scale(share, mode === "swim" ? SLOWED : 1);
}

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
  private hasMetSlope = false;

  constructor(
    private readonly state: MoverState,
    private readonly settings: CharacterSettings,
    private readonly seconds: number,
    private readonly around: Planes,
  ) {}

  take(intent: Intent): void {
    const { state, seconds } = this;
    this.steer(intent);
    this.leaveOverlaps();
    const { walks } = this;
    if (!walks) this.leaveGround();
    let ground = walks ? this.walk(scale(state.velocity, seconds)) : this.fly();
    const footing = ground?.normal ?? UP;
    if (!ground && this.hasMetSlope && state.velocity[1] <= 0) ground = this.findWedge();
    if (ground) {
      // Landing on something that moves does not change its speed through the world.
      if (!walks) state.velocity = add(state.velocity, subtract(state.carry, ground.velocity));
      state.velocity = level(state.velocity);
      state.carry = ground.velocity;
      state.groundNormal = footing;
      state.grounded = true;
    } else {
      this.leaveGround();
    }
    state.position = this.slide(state.position, scale(state.carry, seconds), ground).position;
  }

  private get walks(): boolean {
    return this.state.grounded && this.state.velocity[1] <= 0;
  }

  private steer(intent: Intent): void {
    const { state, settings, walks } = this;
    const { mode } = settings;
    const wish = scale(wishedShare(intent, mode, state.grounded), settings.speed);
    const hasGrip = mode === "walk" ? walks : mode !== "swim";
    const gain = (hasGrip ? settings.acceleration : settings.airAcceleration) * this.seconds;
    if (mode === "walk" || (walks && wish[1] <= 0)) {
      state.velocity = add(state.velocity, atMost(level(subtract(wish, state.velocity)), gain));
      if (mode === "walk" && intent.jump && settings.jumpSpeed > 0 && state.grounded) {
        state.velocity = withY(state.velocity, settings.jumpSpeed);
      }
      return;
    }
    this.leaveGround();
    // A climber stays with the ship that the ladder is on.
    if (mode !== "climb") [state.velocity, state.carry] = [add(state.velocity, state.carry), ZERO];
    state.velocity = add(state.velocity, atMost(subtract(wish, state.velocity), gain));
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

  /** The `corner` is the last plane that it met, if it met more than one. */
  private slide(from: Vector, move: Vector, ignore?: Plane): { position: Vector; corner?: Plane } {
    const walls: Vector[] = [];
    let corner: Plane | undefined;
    while (walls.length < MAX_WALLS) {
      const { position, rest, met } = this.advance(from, move, ignore);
      from = position;
      if (!met) break;
      if (walls.length > 0) corner = met;
      walls.push(met.normal);
      move = allowed(rest, walls);
    }
    return { position: from, corner };
  }

  /** Ground lifts it straight up, since any other way out would creep downhill. */
  private leaveOverlaps(): void {
    for (let i = 0; i < MAX_WALLS; ++i) {
      const overlap = this.around.deepestOverlap(this.state.position);
      if (!overlap) return;
      const { plane, distance } = overlap;
      const lifts = this.isGround(plane) && plane.normal[1] > 0.5;
      const wayOut = lifts ? scale(UP, 1 / plane.normal[1]) : plane.normal;
      this.state.position = this.slide(
        this.state.position,
        scale(wayOut, distance),
        plane,
      ).position;
    }
  }

  /** Two slopes that are each too steep to stand on hold it between them, as level ground would. */
  private findWedge(): Plane | undefined {
    const { position, corner } = this.slide(this.state.position, scale(UP, -WEDGE_PROBE));
    return this.state.position[1] - position[1] < WEDGE_PROBE / 10 ? corner : undefined;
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

  private walk(move: Vector): Plane | undefined {
    const { state } = this;
    const start = state.position;
    let slope = state.groundNormal;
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
    this.hasMetSlope ||= lower.met !== undefined;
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
    const falls = this.settings.mode === "walk";
    const fall = falls ? state.gravity * seconds : 0;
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
      move = allowed(rest, walls);
      if (!falls) continue;
      this.hasMetSlope = true;
      state.velocity = withY(state.velocity, Math.min(state.velocity[1], mostRise));
      // Nor can a steep one be climbed by pressing against it.
      if (rising === 0 && move[1] > 0) move = allowed(scale(UP, -fall * seconds), walls);
    }
    return undefined;
  }

  /** The rest of the move is a walk, so that landing costs no ground. */
  private land(on: Plane, rest: Vector): Plane | undefined {
    const { state } = this;
    const velocity = state.velocity;
    state.groundNormal = on.normal;
    const ground = this.walk(level(rest));
    state.velocity = velocity;
    return ground;
  }
}
