// How things look. Bodies with no model here are drawn as their shapes, in their `data.color`.
import * as THREE from "./tickwire/three.js";

const PLAYER_COLORS = ["#c79bff", "#ff7a85", "#5cc8ff", "#7be08a", "#ffd84d", "#ff9f5a"];
const HAZE = "#f6e3c8";
const CUBE = new THREE.BoxGeometry();
const SPHERE = new THREE.SphereGeometry(1, 20, 14);
const CAPSULE = new THREE.CapsuleGeometry(0.4, 1, 6, 16);
const DISC = new THREE.CylinderGeometry(1, 1, 1, 24);

export const colorOf = (player) => PLAYER_COLORS[player % PLAYER_COLORS.length];

const paints = {};

function part(geometry, color, scale, position = [0, 0, 0]) {
  const mesh = new THREE.Mesh(
    geometry,
    (paints[color] ??= new THREE.MeshLambertMaterial({ color })),
  );
  mesh.scale.set(...scale);
  mesh.position.set(...position);
  mesh.castShadow = mesh.receiveShadow = true;
  return mesh;
}

const PARTS = {
  player: (body) => [
    part(CAPSULE, colorOf(body.definition.player), [1, 1, 1]),
    part(SPHERE, "#14202e", [0.3, 0.15, 0.2], [0, 0.55, -0.25]),
    part(CUBE, "#2d3748", [0.12, 0.15, 0.6], [0.42, 0.1, -0.35]),
  ],
  crate: () => [
    part(CUBE, "#8a5527", [0.78, 0.78, 0.78]),
    part(CUBE, "#d99a4e", [0.8, 0.6, 0.6]),
    part(CUBE, "#d99a4e", [0.6, 0.8, 0.6]),
    part(CUBE, "#d99a4e", [0.6, 0.6, 0.8]),
  ],
  drone: () => [
    part(SPHERE, "#ff4757", [0.45, 0.45, 0.45]),
    part(DISC, "white", [0.65, 0.1, 0.65]),
  ],
  spring: () => [
    part(DISC, "#2d3748", [1.1, 0.02, 1.1], [0, -0.08, 0]),
    part(DISC, "#5ef0a0", [0.9, 0.06, 0.9], [0, -0.06, 0]),
  ],
};

export function makeModel(body) {
  const parts = PARTS[body.definition.character ? "player" : body.definition.data?.kind]?.(body);
  return parts && new THREE.Group().add(...parts);
}

export function makeGun() {
  const gun = new THREE.Group().add(
    part(CUBE, "#e8edf5", [0.07, 0.07, 0.3]),
    part(CUBE, "#ffc53d", [0.04, 0.04, 0.14], [0, 0, -0.2]),
    part(CUBE, "#2d3748", [0.055, 0.16, 0.07], [0, -0.1, 0.1]),
  );
  gun.position.set(0.2, -0.14, -0.35);
  gun.scale.setScalar(0.45);
  return gun;
}

export const makeRod = (color, radius) => part(DISC, color, [radius, 1, radius]);

/** Lays a rod between two points. */
export function stretch(rod, from, to) {
  rod.position.lerpVectors(from, to, 0.5);
  rod.quaternion.setFromUnitVectors(rod.up, to.clone().sub(from).normalize());
  rod.scale.y = from.distanceTo(to);
  return rod;
}

// A sky that pales toward the horizon, and far hills.
function makeDesert() {
  const dome = new THREE.SphereGeometry(200, 24, 24);
  const { position } = dome.attributes;
  const colors = Array.from({ length: position.count }, (_, i) => {
    const height = THREE.MathUtils.smoothstep(position.getY(i), -10, 90);
    return new THREE.Color(HAZE).lerp(new THREE.Color("#4f9fe8"), height).toArray();
  });
  dome.setAttribute("color", new THREE.Float32BufferAttribute(colors.flat(), 3));
  const air = new THREE.MeshBasicMaterial({ vertexColors: true, side: THREE.BackSide, fog: false });
  const desert = new THREE.Group().add(new THREE.Mesh(dome, air));
  const cone = new THREE.ConeGeometry(1, 1, 7);
  for (let i = 0; i < 18; i++) {
    const hill = part(cone, "#d08a5a", [45, 45 + 16 * Math.sin(i * 2.4), 45]);
    hill.position.setFromCylindricalCoords(115 + 20 * Math.sin(i * 5), (i * Math.PI) / 9, -5);
    desert.add(hill);
  }
  return desert;
}

export async function makeCourtyard() {
  const { scene: level } = await new THREE.GLTFLoader().loadAsync("level.glb");
  level.traverse((node) => (node.castShadow = node.receiveShadow = true));
  const tiles = new THREE.GridHelper(36, 18, "#bfa578", "#bfa578");
  tiles.position.y = 0.005;

  const sun = new THREE.DirectionalLight("#fff1d6", 2.4);
  sun.position.set(-16, 28, 20);
  sun.castShadow = true;
  sun.shadow.mapSize.set(2048, 2048);
  sun.shadow.normalBias = 0.04;
  Object.assign(sun.shadow.camera, { left: -28, right: 28, top: 28, bottom: -28 });

  const scene = new THREE.Scene();
  scene.fog = new THREE.Fog(HAZE, 30, 190);
  return scene.add(
    level,
    tiles,
    makeDesert(),
    sun,
    new THREE.HemisphereLight("#e6f0ff", "#e0bd8a", 1.8),
  );
}
