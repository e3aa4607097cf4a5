import {
  BoxGeometry,
  BufferGeometry,
  CapsuleGeometry,
  CylinderGeometry,
  Float32BufferAttribute,
  Quaternion,
  SphereGeometry,
  Vector3,
} from "three";
import { ConvexGeometry } from "three/addons/geometries/ConvexGeometry.js";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";

import type * as pb from "../generated/pb.js";
import { type Vec3, toQuat, toVec3 } from "../pose.js";

const SEGMENTS = 24;
// Every other quarter of a round shape is darker, or its spin would not show.
const SHADED = 0.72;

/** A shape as a scaled copy of one that other bodies may share. */
export function toUnitShape(shape: Partial<pb.Shape>): { unit: pb.Shape; scale: Vec3 } {
  const { box, sphere, cylinder, capsule } = shape;
  if (box) return { unit: { box: { size: [1, 1, 1] } }, scale: toVec3(box.size) };
  if (sphere) {
    const { radius } = sphere;
    return { unit: { sphere: { radius: 1 } }, scale: [radius, radius, radius] };
  }
  if (cylinder) {
    const { radius, height } = cylinder;
    return { unit: { cylinder: { radius: 1, height: 1 } }, scale: [radius, height, radius] };
  }
  if (capsule) {
    const { radius, height } = capsule;
    const unit = { capsule: { radius: 1, height: Number((height / radius).toFixed(2)) } };
    return { unit, scale: [radius, radius, radius] };
  }
  return { unit: shape, scale: [1, 1, 1] };
}

/** The triangles of any shape, with normals and vertex colours. */
export function geometryOf(shape: pb.Shape): BufferGeometry {
  if (shape.compound) return mergeGeometries(shape.compound.children.map(childGeometry));
  const outline = outlineOf(shape);
  const geometry = outline.index ? outline.toNonIndexed() : outline;
  geometry.deleteAttribute("uv");
  if (!geometry.hasAttribute("normal")) geometry.computeVertexNormals();

  const position = geometry.getAttribute("position");
  const colors = new Float32Array(position.count * 3).fill(1);
  if (shape.sphere ?? shape.cylinder) {
    for (let first = 0; first < position.count; first += 3) {
      const side = (axis: number): number =>
        [0, 1, 2].reduce((sum, corner) => sum + position.getComponent(first + corner, axis), 0);
      const quarter = side(0) * side(2) * (shape.sphere ? side(1) : 1);
      if (quarter < 0) colors.fill(SHADED, first * 3, first * 3 + 9);
    }
  }
  return geometry.setAttribute("color", new Float32BufferAttribute(colors, 3));
}

function childGeometry({ shape = {}, position, rotation }: pb.ShapeCompoundChild): BufferGeometry {
  return geometryOf(shape)
    .applyQuaternion(new Quaternion(...toQuat(rotation)).normalize())
    .translate(...toVec3(position));
}

function outlineOf({
  box,
  sphere,
  capsule,
  cylinder,
  hull,
  mesh,
  heightfield,
}: pb.Shape): BufferGeometry {
  if (box) return new BoxGeometry(...box.size);
  if (sphere) return new SphereGeometry(sphere.radius, SEGMENTS, SEGMENTS / 2);
  if (capsule) {
    const { radius, height } = capsule;
    return new CapsuleGeometry(radius, Math.max(height - 2 * radius, 0), SEGMENTS / 4, SEGMENTS);
  }
  if (cylinder) {
    return new CylinderGeometry(cylinder.radius, cylinder.radius, cylinder.height, SEGMENTS);
  }
  if (hull) {
    const corner = (_: unknown, index: number): Vector3 =>
      new Vector3().fromArray(hull.points, 3 * index);
    return new ConvexGeometry(Array.from({ length: hull.points.length / 3 }, corner));
  }
  const { vertices = [], indices = [] } = mesh ?? (heightfield ? triangulate(heightfield) : {});
  return new BufferGeometry()
    .setAttribute("position", new Float32BufferAttribute(vertices, 3))
    .setIndex(indices);
}

/** Each cell is cut along the same diagonal as on the server. */
function triangulate(field: pb.ShapeHeightfield): pb.ShapeMesh {
  const { columns, rows, heights, spacing = 1 } = field;
  const holes = new Set(field.holes);
  const vertices: number[] = [];
  const indices: number[] = [];
  heights.forEach((height, at) => {
    const column = at % columns;
    const row = Math.floor(at / columns);
    vertices.push((column - (columns - 1) / 2) * spacing, height, (row - (rows - 1) / 2) * spacing);
    if (column === columns - 1 || row === rows - 1 || holes.has(at - row)) return;
    indices.push(at, at + columns, at + 1, at + 1, at + columns, at + columns + 1);
  });
  return { vertices, indices };
}
