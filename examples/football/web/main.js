import * as THREE from "/tickwire/three.js";
import { Client, invitation } from "/tickwire/tickwire.js";
import { BodyMeshes } from "/tickwire/tickwire-three.js";
import { makeBall, makeFootballer, makeStadium } from "./models.js";

const SHOOT = 2; // Bits of the buttons, as in game.lua.
const PASS = 4;
const $ = (selector) => document.querySelector(selector);

// The form puts a name in the address. Until then, watch. "quick" finds a room with a seat.
const name = new URLSearchParams(location.search).get("name");
const invited = invitation(); // A link with a join token settles the name, the role and the room.
const client = new Client(invited ?? (name ? { role: "player", name, mode: "quick" } : {}));
const { world } = client;
const ownTeam = () => client.avatar?.definition.data?.team;
$("form").hidden = Boolean(invited ?? name);

const footballers = new Map();
const bodies = new BodyMeshes({
  object(body) {
    if (body.name === "ball") return makeBall();
    if (!body.definition.character) return null; // The stadium stands for the walls.
    const model = makeFootballer(body.definition.data ?? {}, body === client.avatar);
    footballers.set(model, body);
    return model;
  },
  onRemoved(model) {
    footballers.delete(model);
    model.label?.element.remove();
  },
});
const scene = makeStadium().add(bodies);
const camera = new THREE.PerspectiveCamera(36);
const renderer = new THREE.WebGLRenderer({ canvas: $("canvas"), antialias: true });
const labels = new THREE.CSS2DRenderer({ element: $("#labels") });
renderer.shadowMap.enabled = true;

function resize() {
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
  renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
  renderer.setSize(innerWidth, innerHeight);
  labels.setSize(innerWidth, innerHeight);
}
addEventListener("resize", resize);
resize();

const keys = new Set();
let yaw = 0;

function sendKeys() {
  const held = (...codes) => Number(codes.some((code) => keys.has(code)));
  const x = held("KeyD", "ArrowRight") - held("KeyA", "ArrowLeft");
  const z = held("KeyS", "ArrowDown") - held("KeyW", "ArrowUp");
  // A footballer turns to where the keys point, and runs straight ahead.
  if (x || z) yaw = Math.atan2(-x, -z);
  else if (world.game.values.phase === "kick-off")
    yaw = ((ownTeam() === "red" ? -1 : 1) * Math.PI) / 2;
  client.setInput({
    move: [0, x || z ? -1 : 0],
    look: [yaw, 0],
    buttons: held("Space") * SHOOT + held("KeyE") * PASS,
  });
}
// Also as keys go down, so that a tap between two frames is not lost.
addEventListener("keydown", ({ code }) => (keys.add(code), sendKeys()));
addEventListener("keyup", ({ code }) => keys.delete(code));
addEventListener("blur", () => keys.clear());

const playerName = (body) => world.game.players.get(body.definition.player)?.name;
let lastGoal = "";

function describeGoal({ team, scorer }) {
  const body = world.find(scorer);
  return body ? `${playerName(body) ?? body.name} scores` : `An own goal for ${team}`;
}

function headline({ phase, red, blue }) {
  const { closed, reconnecting } = client.status;
  if (closed) return ["Disconnected", closed.message];
  if (reconnecting) return ["Reconnecting", reconnecting.message];
  if (phase === "goal") return ["Goal!", lastGoal];
  if (phase === "kick-off") return ["Kick-off", ownTeam() ? `You play for ${ownTeam()}` : ""];
  if (phase !== "full time") return ["", ""];
  return ["Full time", red === blue ? "A draw" : `${red > blue ? "Red" : "Blue"} wins`];
}

function showMatch(match) {
  const { red = 0, blue = 0, clock = 0 } = match;
  $("#red").textContent = red;
  $("#blue").textContent = blue;
  $("#clock").textContent = `${Math.floor(clock / 60)}:${String(clock % 60).padStart(2, "0")}`;
  [$("#banner h1").textContent, $("#banner p").textContent] = headline(match);
}

const focus = new THREE.Vector3();

// Between the ball and your own footballer, so that both stay in sight.
function follow(seconds) {
  const ball = world.find("ball");
  if (!ball) return;
  const [x, , z] = ball.pose.position;
  const [ownX, , ownZ] = (client.avatar ?? ball).pose.position;
  const target = new THREE.Vector3((x + ownX) * 0.3, 0, (z + ownZ) * 0.15);
  focus.lerp(target, 1 - Math.exp(-3 * seconds));
  camera.position.set(0, 22, 27).multiplyScalar(Math.max(1, 1.6 / camera.aspect));
  camera.position.add(focus);
  camera.lookAt(focus);
}

renderer.setAnimationLoop(() => {
  const before = client.time;
  sendKeys();
  client.update();
  bodies.update(world);
  const seconds = client.time - before;

  for (const { message } of world.events) {
    if (message?.type === "goal") lastGoal = describeGoal(message.data);
  }
  for (const [model, body] of footballers) {
    model.label.element.textContent = playerName(body) ?? "";
    model.stride(seconds);
  }
  showMatch(world.game.values);
  follow(seconds);
  renderer.render(scene, camera);
  labels.render(scene, camera);
});
