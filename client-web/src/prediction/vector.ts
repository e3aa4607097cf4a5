import type { Vec3 } from "../pose.js";

/** These never change their arguments, so vectors can be shared. */
export type Vector = Readonly<Vec3>;

export const UP: Vector = [0, 1, 0];

export const add = (a: Vector, b: Vector): Vector => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
export const subtract = (a: Vector, b: Vector): Vector => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const scale = (v: Vector, by: number): Vector => [v[0] * by, v[1] * by, v[2] * by];
export const dot = (a: Vector, b: Vector): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const length = (v: Vector): number => Math.sqrt(dot(v, v));
export const withY = (v: Vector, y: number): Vector => [v[0], y, v[2]];
export const level = (v: Vector): Vector => withY(v, 0);

export const cross = (a: Vector, b: Vector): Vector => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

export const atMost = (v: Vector, most: number): Vector =>
  length(v) > most ? scale(v, most / length(v)) : v;

export const mix = (a: Vector, b: Vector, share: number): Vector =>
  add(a, scale(subtract(b, a), share));
