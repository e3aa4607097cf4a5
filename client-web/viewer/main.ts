import type { Client, Interpolation } from "../src/index.js";
import { Connection } from "./connection.js";
import { Choice, find, notify, onKey, setText } from "./dom.js";
import { Inspector } from "./inspector.js";
import { Meters } from "./meters.js";
import { RoomPicker } from "./room-picker.js";
import { Roster } from "./roster.js";
import { Stage } from "./stage.js";
import { Tools } from "./tools.js";

// Such as a browser without WebGL.
addEventListener("error", ({ message }) => notify(message, true));

const interpolation = new Choice<Interpolation>("interpolation");
const camera = new Choice<"orbit" | "follow">("camera");
const stage = new Stage(find("#stage"));
const connection = new Connection();
const rooms = new RoomPicker(connection);
const meters = new Meters();
const inspector = new Inspector(stage.scene);
const tools = new Tools(connection, stage, (body) => (inspector.body = body));
const roster = new Roster((avatar) => {
  inspector.body = avatar;
  camera.value = "follow";
});

onKey("f", () => (camera.value = camera.value === "orbit" ? "follow" : "orbit"));
find("#camera").onchange = () => {
  if (camera.value === "follow" && !inspector.body) notify("Click a body to follow it.");
};

function applyLinkSettings({ world, lag }: Client): void {
  world.interpolation = interpolation.value;
  for (const name of ["delay", "jitter"] as const) {
    const slider = find<HTMLInputElement>(`#${name}`);
    lag[name] = slider.valueAsNumber / 1000;
    setText(slider.nextElementSibling!, `${slider.value} ms`);
  }
}

function drawFrame(): void {
  const before = connection.client.time;
  applyLinkSettings(connection.client);
  connection.update();
  const { client } = connection;

  stage.update(client);
  inspector.update(client);
  tools.update();
  if (camera.value === "follow" && inspector.body && !tools.isDragging) {
    stage.follow(inspector.body, client.time - before);
  }
  client.setCamera(stage.controls.target);
  stage.render();
  roster.update(client.world, stage.camera);
  rooms.update();
  meters.update(client);
  requestAnimationFrame(drawFrame);
}

drawFrame();
