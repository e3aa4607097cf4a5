import {
  Color,
  DoubleSide,
  MeshLambertMaterial,
  MeshStandardMaterial,
  ReplaceStencilOp,
} from "three";

import type { Body } from "../src/index.js";
import { usualColor } from "../src/three/index.js";

const ASLEEP = new Color("#66759b");
const SLEEPINESS = 0.92;

/** Sleepers fade to slate, with a trace of their colour. */
export function colorOf(body: Body): Color {
  const color = new Color(usualColor(body));
  const sleeps = body.state.asleep && (body.definition.motion ?? "dynamic") === "dynamic";
  return sleeps && !body.definition.trigger ? color.lerp(ASLEEP, SLEEPINESS) : color;
}

/** The stencil buffer has this value wherever scenery is the nearest thing to the eye. */
export const SCENERY_IN_FRONT = 1;

const marking = (stencilRef: number): object => ({
  stencilWrite: true,
  stencilRef,
  stencilZPass: ReplaceStencilOp,
});

export const MOVING = new MeshStandardMaterial({
  roughness: 0.6,
  vertexColors: true,
  side: DoubleSide,
  ...marking(0),
});

/** A wall or a roof takes this while it is in the way. */
export const CLEARED = new MeshLambertMaterial({
  transparent: true,
  opacity: 0.12,
  depthWrite: false,
});

/** Scenery carries a line every metre, which gives scale and shows slopes. */
export const SCENERY = new MeshStandardMaterial({
  roughness: 0.85,
  side: DoubleSide,
  ...marking(SCENERY_IN_FRONT),
});

SCENERY.onBeforeCompile = (shader) => {
  shader.vertexShader = `varying vec2 vGround;\n${shader.vertexShader}`.replace(
    "#include <project_vertex>",
    "$&\nvGround = (instanceMatrix * vec4(transformed, 1.0)).xz;",
  );
  shader.fragmentShader = `varying vec2 vGround;\n${shader.fragmentShader}`.replace(
    "#include <color_fragment>",
    `$&
    vec2 perPixel = fwidth(vGround);
    vec2 line = 1.0 - min(abs(fract(vGround - 0.5) - 0.5) / max(perPixel, 1e-6), 1.0);
    // Lines fade where they would crowd, and a wall that lies along one shows none.
    line *= (1.0 - smoothstep(0.05, 0.4, perPixel)) * step(1e-4, perPixel);
    diffuseColor.rgb *= 1.0 + 0.7 * max(line.x, line.y);`,
  );
};
