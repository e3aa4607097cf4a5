// How things look. The server knows only the plain shapes of scene.json.
import * as THREE from "./tickwire/three.js";

const KITS = { red: "#f0484f", blue: "#3d8bff" };
const KEEPER_KITS = { red: "#ff9d4d", blue: "#5fe3f0" };
const CUBE = new THREE.BoxGeometry();
const SPHERE = new THREE.SphereGeometry(1, 20, 14);
const RING = new THREE.RingGeometry(0.65, 0.85, 32).rotateX(-Math.PI / 2);

const paints = {};
const paint = (color) => (paints[color] ??= new THREE.MeshLambertMaterial({ color }));

function part(geometry, color, scale, position) {
  const mesh = new THREE.Mesh(geometry, paint(color));
  mesh.scale.set(...scale);
  mesh.position.set(...position);
  mesh.castShadow = true;
  return mesh;
}

export function makeBall() {
  const ball = new THREE.Group().add(part(SPHERE, "white", [0.3, 0.3, 0.3], [0, 0, 0]));
  // The corners of a solid just show through, as patches.
  return ball.add(
    part(new THREE.IcosahedronGeometry(), "#1b2230", [0.345, 0.345, 0.345], [0, 0, 0]),
  );
}

/** A figure with a `label` over its head, whose `stride` swings its limbs as it moves. */
export function makeFootballer({ team = "red", number }, isOwn) {
  const kit = (number === 1 ? KEEPER_KITS : KITS)[team];
  const model = new THREE.Group().add(
    part(SPHERE, kit, [0.38, 0.48, 0.3], [0, 0.15, 0]),
    part(SPHERE, "#e9b98f", [0.27, 0.27, 0.27], [0, 0.8, 0]),
    part(SPHERE, "#38261c", [0.28, 0.24, 0.28], [0, 0.88, 0.06]),
  );
  const limb = (x, y, length, color) => {
    const joint = new THREE.Group().add(part(CUBE, color, [0.2, length, 0.2], [0, -length / 2, 0]));
    joint.position.set(x, y, 0);
    model.add(joint);
    return joint;
  };
  const limbs = [-1, 1].flatMap((side) => [
    [limb(side * 0.16, -0.2, 0.7, "white"), side],
    [limb(side * 0.44, 0.45, 0.6, kit), -side],
  ]);
  if (isOwn) model.add(part(RING, "#ffe14d", [1, 1, 1], [0, -0.88, 0]));

  model.label = new THREE.CSS2DObject();
  model.label.element.className = `label ${team}`;
  model.label.position.y = 1.9;

  const before = new THREE.Vector3();
  let [phase, swing] = [0, 0];
  model.stride = (seconds) => {
    const step = before.distanceTo(model.position);
    before.copy(model.position);
    phase += step * 2.2;
    swing = THREE.MathUtils.damp(swing, step > seconds ? 0.9 : 0, 12, seconds);
    for (const [joint, side] of limbs) joint.rotation.x = Math.sin(phase) * swing * side;
  };
  return model.add(model.label);
}

function makePitch() {
  const pen = new OffscreenCanvas(44 * 32, 24 * 32).getContext("2d");
  pen.setTransform(32, 0, 0, 32, 22 * 32, 12 * 32); // In metres, from the centre spot.
  for (let x = -24; x < 24; x += 3) {
    pen.fillStyle = x % 6 ? "#3f9b4b" : "#48a955";
    pen.fillRect(x, -12, 3, 24);
  }
  pen.strokeStyle = "#f2fff2";
  pen.lineWidth = 0.13;
  pen.arc(0, 0, 3.5, 0, 2 * Math.PI);
  pen.rect(-18, -11, 18, 22);
  pen.rect(0, -11, 18, 22);
  pen.rect(-18, -5.5, 5, 11);
  pen.rect(13, -5.5, 5, 11);
  pen.stroke();

  const map = new THREE.CanvasTexture(pen.canvas);
  map.colorSpace = THREE.SRGBColorSpace;
  map.anisotropy = 4;
  const plane = new THREE.PlaneGeometry(44, 24).rotateX(-Math.PI / 2);
  const pitch = new THREE.Mesh(plane, new THREE.MeshLambertMaterial({ map }));
  pitch.receiveShadow = true;
  return pitch;
}

// The +X half of the boards, with its goal.
function makeEnd(color) {
  const cords = new THREE.MeshBasicMaterial({ wireframe: true, transparent: true, opacity: 0.25 });
  const net = new THREE.Mesh(new THREE.BoxGeometry(2, 2.4, 6, 4, 5, 12), cords);
  net.position.set(19, 1.2, 0);
  const end = new THREE.Group().add(net, part(CUBE, "white", [0.2, 0.2, 6.4], [18.1, 2.5, 0]));
  for (const side of [-1, 1]) {
    const corner = part(CUBE, color, [3.2, 0.9, 0.3], [17.05, 0.45, side * 10.05]);
    end.add(
      part(CUBE, "white", [0.2, 2.4, 0.2], [18.1, 1.2, side * 3.1]),
      part(CUBE, color, [0.3, 0.9, 5.8], [18.15, 0.45, side * 6.1]),
      part(CUBE, "#e8edf5", [16, 0.9, 0.3], [8, 0.45, side * 11.15]),
      corner.rotateY((side * Math.PI) / 4),
    );
  }
  return end;
}

// Rows of fans, who wear the colour of the nearer goal.
function makeStand(distance, seats, angle) {
  const rows = 7;
  const fans = new THREE.InstancedMesh(
    new THREE.CapsuleGeometry(0.27, 0.4, 2, 6),
    paint("white"),
    rows * seats,
  );
  const stand = new THREE.Group().add(fans);
  for (let row = 0; row < rows; row++) {
    const [y, z] = [row * 0.6, -distance - row * 1.1];
    stand.add(part(CUBE, "#27344d", [seats * 0.8 + 1, 1, 1.1], [0, y, z]));
    for (let seat = 0; seat < seats; seat++) {
      const x = (seat - seats / 2 + Math.random() * 0.5) * 0.8;
      const east = x * Math.cos(angle) + z * Math.sin(angle);
      const color = new THREE.Color(east + Math.random() * 12 < 6 ? KITS.red : KITS.blue);
      fans.setMatrixAt(row * seats + seat, new THREE.Matrix4().setPosition(x, y + 0.8, z));
      fans.setColorAt(row * seats + seat, color.offsetHSL(0, -0.2, Math.random() * 0.4 - 0.2));
    }
  }
  return stand.rotateY(angle);
}

export function makeStadium() {
  const sun = new THREE.DirectionalLight("#fff4e0", 2.2);
  sun.position.set(-12, 30, 14);
  sun.castShadow = true;
  sun.shadow.mapSize.set(2048, 2048);
  Object.assign(sun.shadow.camera, { left: -25, right: 25, top: 25, bottom: -25 });

  const scene = new THREE.Scene();
  scene.background = new THREE.Color("#0d1626");
  scene.add(sun, new THREE.HemisphereLight("#dbe8ff", "#44603f", 1.3));
  return scene.add(
    makePitch(),
    makeStand(12.6, 54, 0),
    makeStand(22.6, 30, Math.PI / 2),
    makeStand(22.6, 30, -Math.PI / 2),
    makeEnd(KITS.blue),
    makeEnd(KITS.red).rotateY(Math.PI),
  );
}
