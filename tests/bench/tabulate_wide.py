#!/usr/bin/env python3
"""Write the wide benchmark's tables: scripts/bench wide | tests/bench/tabulate_wide.py

Each pair of figures is processor milliseconds at the size given, and at ten times that.
"""

import json
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

Line = dict[str, Any]
Rows = list[list[str]]
CLIENTS = ["C++ client", "Web client", "tickwire send"]  # These columns follow the server's.


def grouped(lines: Iterable[Line], key: Callable[[Line], Any]) -> dict[Any, list[Line]]:
    groups = defaultdict(list)
    for line in lines:
        groups[key(line)].append(line)
    return groups


def pair(line: Line) -> str:
    return " → ".join(f"{ms:,.0f}" if ms >= 9.95 else f"{ms:.1f}" for ms in line["ms"])


def size(line: Line) -> str:
    return f"{line['sizes'][0]:,} {line['of']}"


def as_list(features: dict[str, list[Line]]) -> Rows:
    rows = [["Job", "Size", "Through", "ms", "Ratio"]]
    for feature, lines in features.items():
        for line in lines:
            job = [feature, size(line)] if line is lines[0] else ["", ""]
            rows.append([*job, line["through"], pair(line), str(line["ratio"])])
    return rows


def as_grid(features: dict[str, list[Line]], columns: list[str]) -> Rows:
    """If all rows have one size, it stands in the corner."""
    sizes = {size(lines[0]) for lines in features.values()}
    rows = [[sizes.copy().pop() if len(sizes) == 1 else "Job", *columns]]
    for feature, lines in features.items():
        cells = {line["through"]: pair(line) for line in lines}
        job = feature if len(sizes) == 1 else f"{feature}: {size(lines[0])}"
        rows.append([job, *(cells.get(column, "") for column in columns)])
    return rows


def table_of(lines: list[Line]) -> Rows:
    """A grid of features and interfaces, unless most of that would be empty."""
    features = grouped(lines, lambda line: line["feature"])
    columns = sorted(grouped(lines, lambda line: line["through"]), key=CLIENTS.__contains__)
    is_dense = 2 * len(lines) > len(features) * len(columns)
    return as_grid(features, columns) if is_dense else as_list(features)


def main() -> None:
    lines = [line for line in map(json.loads, sys.stdin) if line.get("bench") == "wide"]
    if not lines:
        sys.exit("there are no lines of the wide benchmark")
    for title, members in grouped(lines, lambda line: line["table"]).items():
        heading, *rows = table_of(members)
        print(f"### {title}\n")
        for row in [heading, ["---"] * len(heading), *rows]:
            print("|" + "".join(f" {cell} |" if cell else " |" for cell in row))
        print()


if __name__ == "__main__":
    main()
