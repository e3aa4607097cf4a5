#!/usr/bin/env python3
"""Measure a real server on loopback: many rooms, idle rooms, input latency, WebSocket against TCP.

The server has CPU 0 to itself and its clients have CPU 1. Prints a line of JSON for each run.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from crowd import BIN, HERE, Figures, listening_ports, pinned, sample

WARM_UP = 4


def yard(can_sleep: bool) -> dict[str, Any]:
    """A walled floor with 20 loose bodies, 8 spawn points among them, and a script."""

    def slab(size: list[float], position: list[float]) -> dict[str, Any]:
        return {"motion": "static", "shape": {"box": {"size": size}}, "position": position}

    shapes = [{"sphere": {"radius": 0.4}}, {"box": {"size": [0.8, 0.8, 0.8]}}]
    loose = [
        {
            "shape": shapes[i % 2],
            "position": [i % 5 * 3 - 6, 0.4, i // 5 * 3 - 4.5],
            "canSleep": can_sleep,
        }
        for i in range(20)
    ]
    loose[0] |= {"name": "ball", "reportContacts": True}
    walls = [slab([20, 3, 1], [0, 1.5, side]) for side in (-10, 10)]
    walls += [slab([1, 3, 20], [side, 1.5, 0]) for side in (-10, 10)]
    return {
        "script": str(HERE / "yard.lua"),
        "avatar": "player",
        "seats": 8,
        "prefabs": {"player": {"character": {}}},
        "spawnPoints": [{"position": [i % 4 * 3 - 4.5, 1, i // 4 * 6 - 3]} for i in range(8)],
        "bodies": [slab([20, 1, 20], [0, -0.5, 0]), *walls, *loose],
    }


def measure(
    scene: Path, seconds: int, rooms: int, each: int, role: str = "players", link: str = "tcp"
) -> Figures:
    serve = ["--scene", scene, "--port", 0, "--http-port", 0]
    with pinned(0, BIN / "tickwire-server", *serve, stderr=subprocess.PIPE) as server:
        port, http_port = listening_ports(server)
        alone = sample(server.pid, http_port)
        bots = [http_port if link == "ws" else port, link, role, rooms, each, WARM_UP, seconds + 1]
        with pinned(1, BIN / "bots", *bots, stdout=subprocess.PIPE) as load:
            time.sleep(WARM_UP + 0.5)
            before = sample(server.pid, http_port)
            time.sleep(seconds)
            after = sample(server.pid, http_port)
            output = load.communicate()[0]
    if load.returncode != 0 or after["clients"] != rooms * each or after["script_errors_total"]:
        sys.exit(f"the clients were not all there, or the script failed: {after}")

    def per_second(name: str) -> float:
        return (after[name] - before[name]) / (after["time"] - before["time"])

    figures: Figures = {"rooms": rooms, role: rooms * each, "link": link}
    figures["cores"] = round(per_second("cpu"), 3)
    figures["ticksPerSecond"] = round(per_second("ticks_total") / rooms, 1)
    if rooms > 1:
        figures["kBARoom"] = round((after["memory"] - alone["memory"]) * 1024 / (rooms - 1))
    return figures | json.loads(output)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("crowd_scene", type=Path, help="for WebSocket against TCP")
    parser.add_argument("--seconds", type=int, default=10)
    parser.add_argument("--only", nargs="+", metavar="BENCHMARK")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        busy, idle = Path(folder, "busy.json"), Path(folder, "idle.json")
        busy.write_text(json.dumps(yard(can_sleep=False)))
        idle.write_text(json.dumps(yard(can_sleep=True)))
        runs: list[tuple[str, Path, int, int, str, str]] = [
            ("busy-rooms", busy, 64, 8, "players", "tcp"),
            ("idle-rooms", idle, 200, 1, "spectators", "tcp"),
            ("input-latency", busy, 1, 8, "players", "tcp"),
            ("input-latency", busy, 1, 8, "players", "ws"),
            ("websocket", args.crowd_scene, 1, 1000, "players", "tcp"),
            ("websocket", args.crowd_scene, 1, 1000, "players", "ws"),
        ]
        for name, scene, rooms, each, role, link in runs:
            if args.only and name not in args.only:
                continue
            line = {"benchmark": name} | measure(scene, args.seconds, rooms, each, role, link)
            print(json.dumps(line, separators=(",", ":")), flush=True)


if __name__ == "__main__":
    main()
