// Walks a scene's characters with Rapier's controller, set to Tickwire's defaults.
import { TICK_RATE } from "./common.mjs";

const SPEED = 5;
const STEP_HEIGHT = 0.3;

// Returns what to call before each step. Each character turns to a new heading every second.
export function createWalk(world, bodies, scene) {
  const controller = world.createCharacterController(0.01);
  controller.enableAutostep(STEP_HEIGHT, 0.1, true);
  controller.enableSnapToGround(STEP_HEIGHT);
  controller.setMaxSlopeClimbAngle(Math.PI / 4);
  const characters = bodies.flatMap((body, index) =>
    scene.bodies[index].character ? [{ body, id: index + 1, rise: 0 }] : [],
  );

  let steps = 0;
  return () => {
    for (const character of characters) {
      const { body, id } = character;
      const heading = 2.4 * id + (steps - (steps % 60)) / 40;
      character.rise += scene.gravity[1] / TICK_RATE;
      controller.computeColliderMovement(body.collider(0), {
        x: (SPEED * Math.cos(heading)) / TICK_RATE,
        y: character.rise / TICK_RATE,
        z: (SPEED * Math.sin(heading)) / TICK_RATE,
      });
      if (controller.computedGrounded()) character.rise = 0;
      const from = body.translation();
      const move = controller.computedMovement();
      body.setNextKinematicTranslation({
        x: from.x + move.x,
        y: from.y + move.y,
        z: from.z + move.z,
      });
    }
    steps += 1;
  };
}
