#!/usr/bin/env python3
"""Writes web/level.glb, which the server collides with and the page draws.

It stands in for Blender: a node's `extras` are its custom properties.
"""

import json
import math
import struct
import sys
from pathlib import Path
from typing import Any

Point = tuple[float, float, float]
Quad = tuple[int, int, int, int]

# Linear red, green and blue.
COLORS = {
    "sand": (0.72, 0.58, 0.38),
    "plaster": (0.88, 0.82, 0.72),
    "clay": (0.68, 0.20, 0.11),
    "teal": (0.04, 0.36, 0.40),
    "gold": (1.00, 0.62, 0.05),
}
BOX_FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
FLOAT, UNSIGNED_INT = 5126, 5125


class Level:
    def __init__(self) -> None:
        self.nodes: list[dict[str, Any]] = []
        self.meshes: list[dict[str, Any]] = []
        self.accessors: list[dict[str, Any]] = []
        self.views: list[dict[str, Any]] = []
        self.buffer = b""

    def box(self, name: str, color: str, low: Point, high: Point) -> None:
        self.mesh(name, color, corners(low, high), BOX_FACES)

    def ramp(self, name: str, color: str, low: Point, high: Point) -> None:
        """Rises toward -Z."""
        points = [(x, low[1] if z == high[2] else y, z) for x, y, z in corners(low, high)]
        self.mesh(name, color, points, BOX_FACES[:-1])

    def ring(self, name: str, color: str, centre: Point, radius: float) -> None:
        """Stands upright, and faces along Z."""
        x, y, z = centre
        points = [
            (x + (radius + out) * math.cos(turn), y + (radius + out) * math.sin(turn), z + depth)
            for turn in (step * math.tau / 24 for step in range(25))
            for out, depth in ((0, 0.15), (0.3, 0.15), (0.3, -0.15), (0, -0.15))
        ]
        edges = [(i, i - i % 4 + (i + 1) % 4) for i in range(24 * 4)]
        self.mesh(name, color, points, [(a, b, b + 4, a + 4) for a, b in edges])

    def prefab(self, name: str, position: Point) -> None:
        """An empty node, where the server puts one of scene.json's prefabs."""
        self.nodes.append({"name": name, "translation": position, "extras": {"prefab": name}})

    def mesh(self, name: str, color: str, points: list[Point], quads: list[Quad]) -> None:
        axes = list(zip(*points))
        positions = self.store("f", [value for point in points for value in point])
        positions |= {"type": "VEC3", "componentType": FLOAT, "count": len(points)}
        positions |= {"min": [min(axis) for axis in axes], "max": [max(axis) for axis in axes]}
        indices = self.store("I", [i for a, b, c, d in quads for i in (a, b, c, a, c, d)])
        indices |= {"type": "SCALAR", "componentType": UNSIGNED_INT, "count": len(quads) * 6}
        primitive = {
            "attributes": {"POSITION": len(self.accessors)},
            "indices": len(self.accessors) + 1,
            "material": list(COLORS).index(color),
        }
        self.accessors += [positions, indices]
        self.nodes.append({"name": name, "mesh": len(self.meshes)})
        self.meshes.append({"primitives": [primitive]})

    def store(self, kind: str, values: list[float]) -> dict[str, Any]:
        data = struct.pack(f"<{len(values)}{kind}", *values)
        self.views.append({"buffer": 0, "byteOffset": len(self.buffer), "byteLength": len(data)})
        self.buffer += data
        return {"bufferView": len(self.views) - 1}

    def glb(self) -> bytes:
        document = {
            "asset": {"version": "2.0"},
            "scene": 0,
            "scenes": [{"nodes": list(range(len(self.nodes)))}],
            "nodes": self.nodes,
            "meshes": self.meshes,
            "materials": [
                {"pbrMetallicRoughness": {"baseColorFactor": [*color, 1], "metallicFactor": 0}}
                for color in COLORS.values()
            ],
            "accessors": self.accessors,
            "bufferViews": self.views,
            "buffers": [{"byteLength": len(self.buffer)}],
        }
        text = json.dumps(document).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self.buffer), b"BIN") + self.buffer
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def corners(low: Point, high: Point) -> list[Point]:
    xs, ys, zs = zip(low, high)
    return [(x, y, z) for x in xs for y in ys for z in zs]


def courtyard() -> Level:
    level = Level()
    level.box("ground", "sand", (-18, -1, -18), (18, 0, 18))
    for near, far in ((-19, -18), (18, 19)):
        level.box("wall", "plaster", (near, 0, -18), (far, 3, 18))
        level.box("wall", "plaster", (-19, 0, near), (19, 3, far))
        level.box("coping", "clay", (near - 0.1, 3, -17.9), (far + 0.1, 3.3, 17.9))
        level.box("coping", "clay", (-19.1, 3, near - 0.1), (19.1, 3.3, far + 0.1))

    # A store of crates, behind the door.
    level.box("store", "plaster", (-15, 0, -6.3), (-11.9, 3, -6))
    level.box("store", "plaster", (-10.1, 0, -6.3), (-7, 3, -6))
    level.box("lintel", "plaster", (-11.9, 2.5, -6.3), (-10.1, 3, -6))
    level.box("store", "plaster", (-15, 0, -12), (-14.7, 3, -6.3))
    level.box("store", "plaster", (-7.3, 0, -12), (-7, 3, -6.3))
    level.box("store", "plaster", (-15, 0, -12.3), (-7, 3, -12))
    level.box("roof", "clay", (-15.4, 3, -12.7), (-6.6, 3.3, -5.6))
    for x in (-13.5, -12.5, -9.5, -8.5):
        level.prefab("crate", (x, 0.4, -11))

    # The lift serves the tower. A bridge, a ramp and stairs lead back down, over the store.
    level.box("tower", "teal", (8, 0, -15), (14, 6, -9))
    level.box("bridge", "clay", (-12, 5.7, -17.5), (11, 6, -15))
    level.ramp("ramp", "clay", (-12, 3.3, -15), (-10, 6, -9))
    for x in (-11, -4, 3):
        level.box("pier", "plaster", (x - 0.5, 0, -16.8), (x + 0.5, 5.7, -15.8))
    for step in range(12):
        z = -0.5 * step
        level.box("stair", "teal", (-18, 0, z - 0.5), (-15.4, (step + 1) * 0.275, z))
    level.box("landing", "teal", (-18, 0, -12.7), (-15.4, 3.3, -6))

    level.ring("hoop", "gold", (0, 4.5, -9), 1.5)
    level.box("pole", "teal", (-0.15, 0, -9.15), (0.15, 2.75, -8.85))
    for row in range(4):
        for column in range(4 - row):
            level.prefab("crate", (-5 + (column + row / 2) * 0.9, 0.4 + row * 0.8, 1))

    # The wrecking ball's gantry, and some cover.
    level.box("gantry", "teal", (17, 0, 4.7), (17.6, 7, 5.3))
    level.box("gantry", "teal", (10.7, 7, 4.7), (17.6, 7.5, 5.3))
    level.box("cover", "plaster", (-13, 0, 7), (-9, 1.2, 7.8))
    level.box("cover", "plaster", (4, 0, -2), (7, 1.2, -1.2))
    return level


if __name__ == "__main__":
    path = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent / "web/level.glb"
    path.write_bytes(courtyard().glb())
