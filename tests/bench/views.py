#!/usr/bin/env python3
"""Serve a large world to a crowd that is spread through it, on loopback.

The world is 1 km square, with 18,000 crates at rest and 2,000 balls that bounce along the lanes
between them. The server has CPU 0 and its clients have CPU 1; one client in 50 checks what it
decodes. Prints a line of JSON for spectators at each view radius, and one for walking players.
"""

import argparse
import json
import random
import tempfile
from pathlib import Path
from typing import Any

from crowd import run_tickwire, whole

SIDE = 1000
LANES = 100
CRATES = 18_000
BALLS = 2_000
Json = dict[str, Any]


def slab(size: list[float], position: list[float]) -> Json:
    shape = {"box": {"size": size}}
    return {"motion": "static", "shape": shape, "position": position, "restitution": 1}


def world(radius: float, players: int) -> Json:
    dice = random.Random(1)
    half = SIDE / 2

    def place(index: int, count: int, height: float, across: float) -> list[float]:
        along = (index // LANES + dice.uniform(0.3, 0.7)) / (count / LANES)
        return [along * SIDE - half, height, (index % LANES + across) * SIDE / LANES - half]

    bodies = [slab([SIDE, 1, SIDE], [0, -0.5, 0])]
    bodies += [slab([1, 10, SIDE], [x, 5, 0]) for x in (-half, half)]
    bodies += [{"prefab": "crate", "position": place(i, CRATES, 0.5, 0.2)} for i in range(CRATES)]
    for i in range(BALLS):
        position = place(i, BALLS, dice.uniform(1, 3), 0.4 + 0.02 * (i // LANES))
        velocity = [dice.choice([-1, 1]) * dice.uniform(2, 8), 0, 0]
        spin = [dice.uniform(-3, 3) for _ in range(3)]
        bodies += [
            {"prefab": "ball", "position": position, "velocity": velocity, "angularVelocity": spin}
        ]
    ball = {"shape": {"sphere": {"radius": 0.09}}, "restitution": 1, "canSleep": False}
    return {
        "viewRadius": radius,
        "prefabs": {
            "crate": {"shape": {"box": {"size": [1, 1, 1]}}},
            "ball": ball | {"friction": 0, "rollingFriction": 0},
            "walker": {"character": {}},
        },
        "bodies": bodies,
        "avatar": "walker",
        "spawnPoints": [
            {"position": place(i, max(players, LANES), 1, 0.6)} for i in range(players)
        ],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=500)
    parser.add_argument("--seconds", type=int, default=5)
    parser.add_argument("--warm-up", type=int, default=3, metavar="SECONDS")
    parser.add_argument("--radii", type=float, nargs="+", default=[25, 50, 100], metavar="METRES")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        args.scene = Path(folder) / "large.json"
        for radius, input_rate in [(radius, 0) for radius in args.radii] + [(args.radii[-1], 60)]:
            args.scene.write_text(json.dumps(world(radius, args.clients)))
            flags = ("--spread", SIDE, "--decode", 0.02)
            figures = whole(run_tickwire(args, args.clients, input_rate, flags=flags), "tickwire")
            del figures["kBAConnection"]  # Loading so large a world sets the peak of memory.
            line = {"benchmark": "views", "viewRadius": radius, "clients": args.clients}
            line |= {"inputRate": input_rate, **figures}
            print(json.dumps(line, separators=(",", ":")), flush=True)


if __name__ == "__main__":
    main()
