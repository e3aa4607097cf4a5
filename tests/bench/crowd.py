#!/usr/bin/env python3
"""Serve a scene to a crowd on loopback, with Tickwire and then with the peer.

Each server has CPU 0 to itself and its clients have CPU 1. Its CPU time is measured after the
crowd has joined and a warm-up has passed. Prints a line of JSON for each server and input rate.
"""

import argparse
import json
import os
import re
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
BIN = HERE.parent.parent / "build" / "bin"
Figures = dict[str, Any]


@contextmanager
def pinned(cpu: int, *command: object, **options: Any) -> Iterator[subprocess.Popen[str]]:
    environment = {k: v for k, v in os.environ.items() if not k.startswith("TICKWIRE_")}
    words = [str(word) for word in ("taskset", "-c", cpu, *command)]
    with subprocess.Popen(words, text=True, env=environment, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def listening_ports(server: subprocess.Popen[str]) -> tuple[int, int]:
    log = ""
    for line in server.stderr or []:
        log += line
        if found := re.search(r"listening on \S+:(\d+) .*:(\d+)", line):
            return int(found[1]), int(found[2])
    sys.exit(f"the server did not start:\n{log}")


def sample(pid: int, http_port: int) -> dict[str, float]:
    """The server's metrics, with its CPU seconds and its peak memory."""
    connection = HTTPConnection("127.0.0.1", http_port, timeout=10)
    connection.request("GET", "/metrics")
    metrics = re.findall(r"^tickwire_(\w+) (\S+)", connection.getresponse().read().decode(), re.M)
    stat = Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].split()
    user, system = (int(ticks) / os.sysconf("SC_CLK_TCK") for ticks in stat[11:13])
    peak_kb = re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0]
    return {name: float(value) for name, value in metrics} | {
        "time": time.monotonic(),
        "cpu": user + system,
        "system": system,
        "memory": int(peak_kb) / 1024,
    }


def run_tickwire(args: argparse.Namespace, input_rate: int) -> Figures:
    serve = ["--scene", args.scene, "--port", 0, "--http-port", 0, "--max-clients", args.clients]
    with pinned(0, BIN / "tickwire-server", *serve, stderr=subprocess.PIPE) as server:
        port, http_port = listening_ports(server)
        crowd = ["load", f"127.0.0.1:{port}", "--clients", args.clients, "--json"]
        crowd += ["--seconds", args.warm_up + args.seconds + 1, "--input-rate", input_rate]
        with pinned(1, BIN / "tickwire", *crowd, stdout=subprocess.PIPE) as load:
            time.sleep(args.warm_up)
            before = sample(server.pid, http_port)
            time.sleep(args.seconds)
            after = sample(server.pid, http_port)
            output = load.communicate()[0]
    if load.returncode != 0 or not before["clients"] == after["clients"] == args.clients:
        sys.exit(f"the crowd was not all there while the server was measured: {output}")
    report = json.loads(output)

    def per_second(name: str) -> float:
        return (after[name] - before[name]) / (after["time"] - before["time"])

    return {
        "cores": round(per_second("cpu"), 3),
        "kernelCores": round(per_second("system"), 3),
        "memoryMb": round(after["memory"], 1),
        "minSnapshotsPerSecond": report["snapshotsPerSecond"]["min"],
        "p99GapMs": report["rawGapMs"]["p99"],
        "bytesPerSecondPerClient": round(per_second("sent_bytes_total") / args.clients),
        "inputsPerSecond": round(per_second("inputs_total")),
    }


def run_peer(args: argparse.Namespace, input_rate: int) -> Figures:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [HERE / "peer" / "run.sh", args.scene, args.clients, args.seconds, input_rate]
    settings = {"NODE": args.node, "PORT": str(port), "WARM_UP": str(args.warm_up)}
    report = json.loads(subprocess.check_output(list(map(str, command)), env=os.environ | settings))
    return {
        "cores": report["serverCpu"],
        "kernelCores": report["serverSystemCpu"],
        "memoryMb": report["serverRssMb"],
        "minSnapshotsPerSecond": report["patchesPerSecond"]["min"],
        "p99GapMs": report["interArrivalMs"]["p99"],
        "bytesPerSecondPerClient": report["bytesPerSecondPerClient"],
        "inputsPerSecond": report["server"]["inputsPerSecond"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene", type=Path)
    parser.add_argument("--clients", type=int, default=1000)
    parser.add_argument("--seconds", type=int, default=10)
    parser.add_argument("--warm-up", type=int, default=6, metavar="SECONDS")
    parser.add_argument("--input-rates", type=int, nargs="+", default=[0, 60], metavar="HZ")
    parser.add_argument("--node", help="Node 22 or later; without it the peer is left out")
    args = parser.parse_args()

    servers = {"tickwire": run_tickwire} | ({"peer": run_peer} if args.node else {})
    for input_rate in args.input_rates:
        for name, run in servers.items():
            line = {"benchmark": "crowd", "server": name, "scene": args.scene.stem}
            line |= {"clients": args.clients, "inputRate": input_rate, **run(args, input_rate)}
            print(json.dumps(line, separators=(",", ":")), flush=True)


if __name__ == "__main__":
    main()
