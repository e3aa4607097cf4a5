import type * as pb from "../generated/pb.js";
import type { Input } from "../input-sampler.js";
import { toVec3 } from "../pose.js";
import { type CharacterSettings, type MoverState, Stride } from "./mover.js";
import { type Plane, Planes } from "./planes.js";
import { UP, type Vector, dot } from "./vector.js";

/** A character with the planes that it may meet in the next quarter of a second. */
export interface PlanePrediction {
  state: Readonly<MoverState>;
  planes: readonly Plane[];
}

const JUMP = 1;

const toNormal = (list: number[]): Vector => (list.length > 0 ? toVec3(list) : UP);

export function toPlanePrediction(message: pb.MoverState): PlanePrediction {
  return {
    state: {
      position: toVec3(message.position),
      velocity: toVec3(message.velocity),
      carry: toVec3(message.carry),
      grounded: message.grounded,
      groundNormal: toNormal(message.groundNormal),
      gravity: message.gravity,
    },
    planes: message.planes.map(({ normal, gap, velocity }) => ({
      normal: toNormal(normal),
      gap,
      velocity: toVec3(velocity),
    })),
  };
}

export function toSettings(message: pb.Character): CharacterSettings {
  return {
    speed: 5,
    acceleration: 50,
    airAcceleration: 15,
    jumpSpeed: 5,
    maxSlope: Math.PI / 4,
    stepHeight: 0.3,
    mode: "walk",
    ...message,
  };
}

/** The character and the planes one tick later. */
export function stepCharacter(
  before: PlanePrediction,
  settings: CharacterSettings,
  {
    move: [right, back],
    look: [yaw, pitch = 0],
    buttons,
  }: Pick<Input, "move" | "look" | "buttons">,
  seconds: number,
): PlanePrediction {
  const intent = { right, back, yaw, pitch, jump: (buttons & JUMP) !== 0 };
  const state = { ...before.state };
  const around = new Planes(before.planes, state.position);
  new Stride(state, settings, seconds, around).take(intent);
  const planes = before.planes.map((plane) => ({
    ...plane,
    gap: around.gapTo(plane, state.position) - dot(plane.normal, plane.velocity) * seconds,
  }));
  return { state, planes };
}
