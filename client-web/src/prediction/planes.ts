import { type Vector, dot, length, subtract } from "./vector.js";

/** A plane that a character's position cannot cross. */
export interface Plane {
  normal: Vector;
  /** From the position in the state that it comes with. */
  gap: number;
  velocity: Vector;
}

export interface Obstacle {
  plane: Plane;
  /** To it along a sweep. Of an overlap, the depth. */
  distance: number;
}

// What goes no deeper than this does not count.
const BRUSH = 5e-4;
// Of two planes that both touch, the one met more squarely comes first, whatever the rounding.
const TIE = 2e-5;

/** A character's surroundings, as far as a client knows them. */
export class Planes {
  constructor(
    private readonly planes: readonly Plane[],
    private readonly origin: Vector,
  ) {}

  /** The first plane in the way. */
  sweep(from: Vector, move: Vector, ignore?: Plane): Obstacle | undefined {
    let first: Obstacle | undefined;
    let soonest = Infinity;
    for (const plane of this.planes) {
      const gap = Math.max(this.gapTo(plane, from), 0);
      const closing = -dot(plane.normal, move);
      if (plane === ignore || closing < gap + BRUSH) continue;
      const when = (gap + TIE) / closing;
      if (when >= soonest) continue;
      first = { plane, distance: (length(move) * gap) / closing };
      soonest = when;
    }
    return first;
  }

  deepestOverlap(position: Vector): Obstacle | undefined {
    let deepest: Obstacle | undefined;
    for (const plane of this.planes) {
      const distance = -this.gapTo(plane, position);
      if (distance > (deepest?.distance ?? BRUSH)) deepest = { plane, distance };
    }
    return deepest;
  }

  gapTo(plane: Plane, position: Vector): number {
    return plane.gap + dot(plane.normal, subtract(position, this.origin));
  }
}
