#!/usr/bin/env python3
"""Time the step of scenes in Tickwire, Box3D, Jolt and Bullet, and print lines of JSON.

The engines take turns, so that a drifting machine slows them all. `speed` is the quicker other
engine's mean time over ours, and `p99Speed` the same for that engine's p99. Quality is measured
alike for all, from where their bodies are after each turn: `deepestMm` and `stretchMm` are the
worst overlap and the widest gap in a joint, and `lastDeepestMm`, `lost` and `meanHeight` are of
the end.
"""

import argparse
import json
import math
import random
import statistics
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from subprocess import PIPE, Popen
from tempfile import TemporaryDirectory
from typing import Any

Json = dict[str, Any]
Placing = Sequence[float]  # A position, then a quaternion.

OURS, RIVALS = ("tickwire", "world"), ("box3d", "jolt")
BULLET = "bullet"  # A room with Bullet's step.
ROOMS = ("tickwire", BULLET)
TURNS = 10
TICKS = {"large-pyramid": 200, "many-pyramids": 100, "joint-grid": 100}
SUITE_TICKS, OWN_TICKS = 500, 600
LOST_BELOW = 50  # Metres under the lowest body of the scene.
QUERIES = 2000


class Runner(ExitStack):
    """One scene in one engine, in a process of its own."""

    def __init__(self, program: Path, scene: Path, threads: int = 1) -> None:
        super().__init__()
        command = [str(program), str(scene), str(threads)]
        self.failure = f"{program} failed on {scene}"
        self.process = self.enter_context(Popen(command, stdin=PIPE, stdout=PIPE, text=True))

    def ask(self, **request: object) -> Json:
        print(json.dumps(request), file=self.process.stdin, flush=True)
        for line in self.process.stdout or ():
            return dict(json.loads(line))
        raise SystemExit(self.failure)


def turned(q: Sequence[float], v: Sequence[float]) -> list[float]:
    def cross(u: Sequence[float]) -> list[float]:
        return [q[i - 2] * u[i - 1] - q[i - 1] * u[i - 2] for i in range(3)]

    q, w = q[:3], q[3]
    once = cross(v)
    return [c + 2 * (w * a + b) for c, a, b in zip(v, once, cross(once), strict=True)]


def joint_ends(scene: Json) -> list[list[tuple[int, list[float]]]]:
    """For each end of each joint, the index of its body and the anchor in that body's frame."""

    def end(index: int, anchor: list[float]) -> tuple[int, list[float]]:
        body = scene["bodies"][index]
        x, y, z, w = body.get("rotation", [0, 0, 0, 1])
        offset = [a - p for a, p in zip(anchor, body["position"], strict=True)]
        return index, turned([x, y, z, -w], offset)

    joints = scene.get("joints", [])
    return [[end(joint[side]["id"] - 1, joint["anchor"]) for side in "ab"] for joint in joints]


def stretch(joints: list[list[tuple[int, list[float]]]], placings: list[Placing]) -> float:
    def anchor(index: int, local: list[float]) -> list[float]:
        at = placings[index]
        return [p + c for p, c in zip(at[:3], turned(at[3:], local), strict=True)]

    whole = (ends for ends in joints if all(placings[index] for index, _ in ends))
    return max((math.dist(anchor(*a), anchor(*b)) for a, b in whole), default=0)


def quality(scene: Json, turns: list[Json], judge: Runner | None) -> Json:
    floor = min(body.get("position", [0, 0, 0])[1] for body in scene["bodies"]) - LOST_BELOW
    placed = zip(scene["bodies"], turns[-1]["placings"], strict=True)
    loose = [at for body, at in placed if "motion" not in body]
    heights = [at[1] for at in loose if at and at[1] > floor]
    mean_height = round(statistics.mean(heights), 3) if heights else None
    result = {"lost": len(loose) - len(heights), "meanHeight": mean_height}
    if judge:
        depths = [1000 * judge.ask(judge=turn["placings"])["depth"] for turn in turns]
        result |= {"deepestMm": round(max(depths), 1), "lastDeepestMm": round(depths[-1], 1)}
    if joints := joint_ends(scene):
        result["stretchMm"] = round(1000 * max(stretch(joints, t["placings"]) for t in turns), 1)
    return result


def timing(turns: list[Json]) -> Json:
    times = sorted(ms for turn in turns for ms in turn["ms"])
    return {
        "meanMs": round(statistics.mean(times), 4),
        "p99Ms": round(times[len(times) * 99 // 100], 4),
        "mb": round(max(turn["mb"] for turn in turns), 1),
    }


def with_bullets_step(scene: Json, folder: str) -> Path:
    """Bullet multiplies two bodies' frictions and restitutions, so these give the same contacts."""
    bodies = [
        body
        | {"friction": math.sqrt(body.get("friction", 0.5))}
        | ({"restitution": 1} if body.get("motion") == "static" else {})
        for body in scene["bodies"]
    ]
    path = Path(folder, "scene.json")
    path.write_text(json.dumps(scene | {"solver": BULLET, "bodies": bodies}))
    return path


def measure_steps(path: Path, programs: dict[str, Path], args: argparse.Namespace) -> list[Json]:
    scene = json.loads(path.read_text())
    has_movers = any("character" in body or "vehicle" in body for body in scene["bodies"])
    if has_movers:
        programs = {name: program for name, program in programs.items() if name in ROOMS}
    usual = SUITE_TICKS if path.parent.name in ("suite", "full") else OWN_TICKS
    each = math.ceil((args.ticks or TICKS.get(path.stem, usual)) / TURNS)
    with ExitStack() as stack:
        files = {BULLET: with_bullets_step(scene, stack.enter_context(TemporaryDirectory()))}
        runners = {
            name: stack.enter_context(Runner(program, files.get(name, path), args.threads))
            for name, program in programs.items()
        }
        turns = [{name: one.ask(ticks=each) for name, one in runners.items()} for _ in range(TURNS)]
        judge = None if has_movers else stack.enter_context(Runner(args.bin / "step_world", path))
        lines: list[Json] = [
            {"bench": "step", "scene": path.stem, "engine": name, **timing(own)}
            | quality(scene, own, judge)
            for name in runners
            for own in [[turn[name] for turn in turns]]
        ]
    # An engine that has let every body fall through has no time to beat.
    if rivals := [x for x in lines if x["engine"] in RIVALS and x["meanHeight"] is not None]:
        best = min(rivals, key=lambda line: line["meanMs"])
        for line in lines:
            if line["engine"] in OURS:
                line["speed"] = round(best["meanMs"] / line["meanMs"], 2)
                line["p99Speed"] = round(best["p99Ms"] / line["p99Ms"], 2)
    return lines


def segments(query: str, placings: list[Placing]) -> list[list[float]]:
    """Each starts near a body. Rays go on past it, and sweeps as far as a few strides."""
    rng = random.Random(1)
    rise, length = {"ray": (2, 30), "sweep": (2, 3), "overlap": (0.8, 0)}[query]
    return [
        [x + dx, y + rise, z + dz, -dx * length / 4, -rng.random() * length, -dz * length / 4]
        for x, y, z, *_ in rng.choices([at for at in placings[1:] if at], k=QUERIES)
        for dx, dz in [(rng.uniform(-4, 4), rng.uniform(-4, 4))]
    ]


def measure_queries(path: Path, programs: dict[str, Path], args: argparse.Namespace) -> list[Json]:
    lines, placings = [], None
    for name, program in programs.items():
        with Runner(program, path) as runner:
            settled = runner.ask(ticks=args.ticks or 180)["placings"]
            placings = placings or settled
            for query in ("ray", "sweep", "overlap"):
                reply = runner.ask(query=query, segments=segments(query, placings))
                each = {"us": round(1000 * reply["ms"] / QUERIES, 2), "hits": reply["hits"]}
                lines.append({"bench": query, "scene": path.stem, "engine": name, **each})
    return lines


def summaries(results: list[tuple[Path, Json]]) -> list[Json]:
    groups: dict[tuple[str, str], list[Json]] = {}
    for path, line in results:
        if "speed" in line:
            scenes = path.parent.name if path.parent.name in ("suite", "full") else "own"
            groups.setdefault((scenes, line["engine"]), []).append(line)
    return [
        {
            "bench": "step",
            "scenes": scenes,
            "engine": engine,
            "geometricMeanSpeed": round(statistics.geometric_mean(x["speed"] for x in lines), 2),
            "worstSpeed": min(x["speed"] for x in lines),
            "worstP99Speed": min(x["p99Speed"] for x in lines),
        }
        for (scenes, engine), lines in groups.items()
    ]


def scene_files(given: Path) -> list[Path]:
    if not given.is_dir():
        return [given]
    return sorted(path for path in given.rglob("*.json") if path.parent != given / "full")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="+", type=Path, help="files, or make_scenes.py's folder")
    parser.add_argument(
        "--engine",
        action="append",
        choices=(*OURS, *RIVALS, BULLET),
        help="`tickwire` is a room's whole tick, and `world` its physics alone",
    )
    parser.add_argument("--ticks", type=int)
    parser.add_argument("--threads", type=int, default=1, help="above one, the time is wall time")
    parser.add_argument("--queries", action="store_true", help="time rays, sweeps and overlaps")
    parser.add_argument("--bin", type=Path, default=Path("build/bin"), help="the runners' folder")
    args = parser.parse_args()

    built = [name for name in RIVALS if (args.bin / f"step_{name}").exists()]
    names = args.engine or [*(["world"] if args.queries else ROOMS), *built]
    programs = {name: args.bin / f"step_{'tickwire' if name in ROOMS else name}" for name in names}
    measure = measure_queries if args.queries else measure_steps
    results = []
    for path in (path for given in args.scenes for path in scene_files(given)):
        for line in measure(path, programs, args):
            print(json.dumps(line, separators=(",", ":")), flush=True)
            results.append((path, line))
    for line in summaries(results):
        print(json.dumps(line, separators=(",", ":")))


if __name__ == "__main__":
    main()
