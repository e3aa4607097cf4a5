// Rapier alone: node step.mjs --scene FILE [--ticks N] [--stock-step]
import { basename } from "node:path";
import { parseArgs } from "node:util";
import { createWalk } from "./characters.mjs";
import { readScene, timeSteps } from "./common.mjs";
import { createWorld, step } from "./scene.mjs";

const { values: args } = parseArgs({
  options: {
    scene: { type: "string" },
    ticks: { type: "string", default: "600" },
    "stock-step": { type: "boolean", default: false },
  },
});
const scene = readScene(args.scene);

function create() {
  const { world, bodies } = createWorld(scene);
  const dynamic = bodies.filter((body, i) => body.isDynamic() || scene.bodies[i].character);
  const walk = createWalk(world, bodies, scene);
  return {
    step() {
      walk();
      if (args["stock-step"]) world.step();
      else step(world);
    },
    heights: () => dynamic.map((body) => body.translation().y),
    awake: () => dynamic.filter((body) => !body.isSleeping()).length,
    free: () => world.free(),
  };
}

console.log(
  JSON.stringify({
    engine: "rapier-simd",
    stockStep: args["stock-step"],
    scene: basename(args.scene),
    ...timeSteps(create, Number(args.ticks)),
  }),
);
