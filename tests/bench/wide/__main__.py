"""Time every feature through every interface, at one size and at ten times that.

Prints a line of JSON for each, with the two sizes, the two processor times and their ratio.
Work that grows with the job has a ratio near 10. Everything stays on loopback.
"""

import argparse
import json
from collections.abc import Callable

from . import offline, served
from .programs import Timings

# What to time, what its size counts, and the smaller size.
GROUPS: list[tuple[Callable[[int], Timings], str, int]] = [
    (offline.loading, "bodies", 20_000),
    (offline.loading_parts, "bodies", 1_000),
    (offline.levels, "triangles", 50_000),
    (offline.checking, "bodies", 100),
    (offline.moving, "bodies", 500),
    (offline.long_runs, "ticks", 3_600),
    (offline.shared_meshes, "bodies and triangles", 1_000),
    (offline.whole_worlds, "bodies", 1_000),
    (offline.players, "players", 20),
    (offline.commands, "commands and bodies", 1_000),
    (offline.scripts, "items", 500),
    (offline.events, "bodies", 200),
    (offline.checkpoints, "bodies", 2_000),
    (served.starting, "bodies", 2_000),
    (served.shared_meshes, "bodies and triangles", 1_000),
    (served.commands, "commands and bodies", 1_000),
    (served.snapshots, "bodies", 500),
    (served.events, "bodies", 200),
    (served.state, "values", 100),
    (served.joining, "bodies", 2_000),
    (served.crowds, "players", 30),
]


def main() -> None:
    parser = argparse.ArgumentParser(prog="wide", description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="such as served, or offline.commands")
    only = parser.parse_args().only
    for group, counts, size in GROUPS:
        if only not in f"{group.__module__}.{group.__name__}":
            continue
        for (feature, through, small), (_, _, large) in zip(list(group(size)), group(10 * size)):
            line = {"bench": "wide", "feature": feature, "through": through, "of": counts}
            figures = {"sizes": [size, 10 * size], "ms": [round(small, 2), round(large, 2)]}
            ratio = {"ratio": round(large / small, 1) if small > 0 else None}
            print(json.dumps(line | figures | ratio, separators=(",", ":")), flush=True)


if __name__ == "__main__":
    main()
