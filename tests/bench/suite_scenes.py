"""Scenes with the sizes and counts of Box3D's benchmarks."""

import math
import random

from scene_parts import box, hull, prism


def static(shape, *position):
    return {"motion": "static", "shape": shape, "position": list(position)}


def ground(width):
    return static(box(width, 2, width), 0, -1, 0)


def flat_pyramid(base, x, z):
    return [
        {
            "shape": box(1, 1, 1),
            "position": [x + row / 2 + i, row + 0.5, z],
            "mass": 100,
            "friction": 0.6,
            "canSleep": False,
        }
        for row in range(base)
        for i in range(base - row)
    ]


def large_pyramid():
    return {"bodies": [ground(800), *flat_pyramid(100, -50, 0)]}


def many_pyramids():
    return {
        "bodies": [ground(160)]
        + [
            b
            for i in range(14)
            for j in range(14)
            for b in flat_pyramid(10, j * 11 - 76, i * 11.5 - 76)
        ]
    }


def joint_grid(side=100):
    """A curtain of balls, hung by its top row, with a ball joint to each neighbour."""
    bodies, joints = [], []
    for x in range(side):
        for y in range(side):
            body = {
                "shape": {"sphere": {"radius": 0.4}},
                "position": [x, -y, 0],
                "layer": 2,
                "mask": 1,
            }
            bodies.append({**body, "canSleep": False} if y else {**body, "motion": "static"})
            links = [(1, [x, 0.5 - y, 0])] * (y > 0) + [(side, [x - 0.5, -y, 0])] * (
                x > 0 and y > 0
            )
            joints += [
                {
                    "type": "ball",
                    "a": {"id": len(bodies) - back},
                    "b": {"id": len(bodies)},
                    "anchor": at,
                }
                for back, at in links
            ]
    return {"bodies": bodies, "joints": joints}


def convex_pile(layers=80):
    """Hulls of 32 points on a sphere, in a tall block that collapses."""
    rng = random.Random(42)
    directions = [[rng.gauss(0, 1) for _ in range(3)] for _ in range(32)]
    shape = hull([[2 * c / math.hypot(*d) for c in d] for d in directions])
    return {
        "bodies": [ground(500)]
        + [
            {"shape": shape, "position": [x * 4 - 16, 2 + 4 * y, z * 4 - 16], "friction": 0.6}
            for y in range(layers)
            for z in range(8)
            for x in range(8)
        ]
    }


def junkyard(layers=24):
    """Rocks of ten points that rain into a yard, and a pillar that ploughs through them."""
    turn = 4 * math.pi / (1 + math.sqrt(5))
    rock = hull(
        [
            [1.5 * r * math.cos(turn * i), 1.5 * r * math.sin(turn * i), 1.5 * h]
            for i in range(10)
            for h in [1 - (2 * i + 1) / 10]
            for r in [math.sqrt(1 - h * h)]
        ]
    )
    walls = [static(box(2, 16, 100), s, 7, 0) for s in (-50, 50)] + [
        static(box(100, 16, 2), 0, 7, s) for s in (-50, 50)
    ]
    pillar = {
        "motion": "kinematic",
        "shape": hull(prism(4, 0, 24, 16)),
        "position": [35, 0, 0],
        "velocity": [-1.5, 0, -3.3],
    }
    return {
        "bodies": [ground(240), *walls, pillar]
        + [
            {"shape": rock, "position": [x * 4 - 40, 25 + 4 * y, z * 4 - 40], "friction": 0.6}
            for y in range(layers)
            for x in range(21)
            for z in range(21)
        ]
    }


def washer(side=20):
    """Small cubes in a turning drum of 36 staves and 4 ribs."""

    def stave(inner, outer, first, last):
        return {
            "shape": hull(
                [
                    [r * math.cos(a), r * math.sin(a), z]
                    for r in (inner, outer)
                    for a in (first, last)
                    for z in (-10, 10)
                ]
            )
        }

    step = math.pi / 18
    parts = [stave(16, 18, (i - 0.1) * step, (i + 1.1) * step) for i in range(36)] + [
        stave(14, 16, i * step, (i + 1) * step) for i in range(0, 36, 9)
    ]
    drum = {
        "motion": "kinematic",
        "shape": {"compound": {"children": parts}},
        "position": [0, 21, 0],
        "angularVelocity": [0, 0, math.radians(25)],
    }
    line = [round(0.8 * i - 0.4 * side, 3) for i in range(side)]
    return {
        "bodies": [ground(120), drum]
        + [
            {"shape": box(0.4, 0.4, 0.4), "position": [x, y + 21, z], "friction": 0.6}
            for x in line
            for y in line
            for z in line
        ]
    }


def trees(density=1):
    """Fifty tall compounds of 22 hulls that topple on a wavy mesh."""
    nx, nz = 150 * density, 200 * density
    vertices = [
        c
        for i in range(nx + 1)
        for k in range(nz + 1)
        for x, z in [(i / density, k / density)]
        for c in (
            x - 75,
            round(0.4 * math.sin(0.2 * math.pi * x) * math.sin(0.1 * math.pi * z), 4),
            z - 100,
        )
    ]
    indices = [
        c + d
        for i in range(nx)
        for k in range(nz)
        for c in [i * (nz + 1) + k]
        for d in (0, 1, nz + 2, nz + 2, nz + 1, 0)
    ]
    parts, y, radius = [], 1.0, 0.75
    for _ in range(22):
        parts.append({"shape": hull(prism(radius, y - radius, y + radius + 1.5, 6))})
        y, radius = y + 1.5 + 2 * radius, radius * 0.95
    spins = [(-1) ** (i + 1) * 0.5 * (0.5 + i / 100) for i in range(50)]
    return {
        "bodies": [
            {
                **static({"mesh": {"vertices": vertices, "indices": indices}}, 0, 0, 0),
                "friction": 0.6,
            }
        ]
        + [
            {
                "shape": {"compound": {"children": parts}},
                "position": [0, 1, 3 * i - 70],
                "mass": 35,
                "friction": 0.9,
                "angularVelocity": [0, 0, spin],
                "velocity": [-15 * spin, 0, 0],
            }
            for i, spin in enumerate(spins)
        ]
    }


def scenes():
    return {
        "suite/large-pyramid": large_pyramid(),
        "suite/many-pyramids": many_pyramids(),
        "suite/joint-grid": joint_grid(),
        "suite/convex-pile-640": convex_pile(10),
        "suite/junkyard-1764": junkyard(4),
        "suite/washer-1000": washer(10),
        "suite/trees": trees(),
        "suite/trees-fine": trees(2),
        "full/convex-pile": convex_pile(),
        "full/junkyard": junkyard(),
        "full/washer": washer(),
    }
