// First-person keys and mouse. A click on the canvas captures the mouse, and Escape frees it.
const BUTTONS = { Space: 1, Mouse0: 2, KeyE: 4, Mouse2: 4 }; // Jump, then as in game.lua.
const RADIANS_A_PIXEL = 0.0022;

/** Keeps the client's input up to date, and returns the live [yaw, pitch]. */
export function control(client, canvas) {
  const look = [0, 0];
  const down = new Set();
  const isAiming = () => document.pointerLockElement === canvas;

  function send() {
    const held = (code) => Number(down.has(code));
    const move = [held("KeyD") - held("KeyA"), held("KeyS") - held("KeyW")];
    const buttons = [...down].reduce((bits, code) => bits | (BUTTONS[code] ?? 0), 0);
    client.setInput({ move, look, buttons });
  }
  const on = (type, handle) => addEventListener(type, (event) => (handle(event), send()));

  canvas.addEventListener("click", () => isAiming() || canvas.requestPointerLock());
  on("keydown", ({ code }) => down.add(code));
  on("keyup", ({ code }) => down.delete(code));
  on("mousedown", ({ button }) => isAiming() && down.add(`Mouse${button}`));
  on("mouseup", ({ button }) => down.delete(`Mouse${button}`));
  on("blur", () => down.clear());
  on("mousemove", ({ movementX, movementY }) => {
    if (!isAiming()) return;
    look[0] = (look[0] - movementX * RADIANS_A_PIXEL) % (2 * Math.PI);
    look[1] = Math.max(-1.5, Math.min(1.5, look[1] - movementY * RADIANS_A_PIXEL));
  });
  return look;
}
