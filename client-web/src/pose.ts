export type Vec3 = [x: number, y: number, z: number];
export type Quat = [x: number, y: number, z: number, w: number];

export interface Pose {
  position: Vec3;
  rotation: Quat;
}

export interface BodyState extends Pose {
  id: number;
  /** Zero in the packed encoding, as is `angularVelocity`. */
  velocity: Readonly<Vec3>;
  angularVelocity: Readonly<Vec3>;
  /** Nothing is interpolated across a change of this count. */
  teleports: number;
  asleep: boolean;
}

export const ZERO: Readonly<Vec3> = Object.freeze<Vec3>([0, 0, 0]);

/** The schema leaves out a vector that is zero, and a rotation that is the identity. */
export const toVec3 = ([x = 0, y = 0, z = 0]: readonly number[]): Vec3 => [x, y, z];
export const toQuat = ([x = 0, y = 0, z = 0, w = 1]: readonly number[]): Quat => [x, y, z, w];

export const clamp = (value: number, least: number, most: number): number =>
  Math.max(least, Math.min(value, most));

// Closer than this, the sine is too small to divide by, and a straight line is as good.
const NEARLY_PARALLEL = 0.9999995;

/** Both ends are exact, and so is a body that stands still. Rotations go the short way round. */
export function blend(out: Pose, from: Pose, to: Pose, alpha: number): void {
  if (alpha >= 1) from = to;
  for (let i = 0; i < 3; ++i) {
    out.position[i] = from.position[i] + (to.position[i] - from.position[i]) * alpha;
  }

  const a = from.rotation;
  const b = to.rotation;
  const dot = a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
  const sign = dot < 0 ? -1 : 1;
  const cosine = dot * sign;
  if (cosine > NEARLY_PARALLEL) {
    for (let i = 0; i < 4; ++i) out.rotation[i] = a[i] + (b[i] * sign - a[i]) * alpha;
    return;
  }
  const angle = Math.acos(cosine) * alpha;
  const ofTo = Math.sin(angle) / Math.sqrt(1 - cosine * cosine);
  const ofFrom = Math.cos(angle) - cosine * ofTo;
  for (let i = 0; i < 4; ++i) out.rotation[i] = a[i] * ofFrom + b[i] * sign * ofTo;
}
