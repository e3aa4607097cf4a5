#!/usr/bin/env python3
"""Serve a scene to a crowd on loopback, with Tickwire and then with the peer.

Each server has CPU 0 to itself and its clients have CPU 1. Its CPU time is measured after the
crowd has joined and a warm-up has passed. Prints a line of JSON for each of these:

cost      the CPU for one crowd, with each server and input rate: the median of a few turns each.
          The server "bare" is the floor, a loop that makes the system calls and nothing else
links     Tickwire's CPU and memory under TLS, at the highest input rate
capacity  the largest crowd with 59 snapshots a second for all, and a p99 gap within 33 ms

The server "tickwire" has its crowd on TCP, and "tickwire-ws" on WebSocket, which is what the peer
speaks. The lines of "tickwire-ws" give the ratios of its figure to theirs: "toTcp" and "toPeer".
"""

import argparse
import itertools
import json
import os
import re
import socket
import ssl
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from http.client import HTTPConnection, HTTPSConnection
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
BIN = HERE.parent.parent / "build" / "bin"
Figures = dict[str, Any]
Servers = dict[str, Callable[..., Figures | None]]
PARTS = ["cost", "links", "capacity"]
CAPACITY_STEP = 1.2
CAPACITY_TRIALS = 4
SATURATED = 0.9  # Cores, of a generator.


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


def cpu_seconds(pid: int) -> tuple[float, float]:
    """In user code, and in the kernel."""
    stat = Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].split()
    return int(stat[11]) / os.sysconf("SC_CLK_TCK"), int(stat[12]) / os.sysconf("SC_CLK_TCK")


def sample(pid: int, http_port: int, certificate: Path | None = None) -> dict[str, float]:
    """The server's metrics, with its CPU seconds and its peak memory."""
    connection = HTTPConnection("127.0.0.1", http_port, timeout=10)
    if certificate:
        trust = ssl.create_default_context(cafile=certificate)
        connection = HTTPSConnection("127.0.0.1", http_port, timeout=10, context=trust)
    connection.request("GET", "/metrics")
    metrics = re.findall(r"^tickwire_(\w+) (\S+)", connection.getresponse().read().decode(), re.M)
    user, system = cpu_seconds(pid)
    peak_kb = re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0]
    return {name: float(value) for name, value in metrics} | {
        "time": time.monotonic(),
        "cpu": user + system,
        "system": system,
        "memory": int(peak_kb) / 1024,
    }


@contextmanager
def new_certificate() -> Iterator[Path]:
    """One file, with the key too."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "server.pem")
        request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -keyout -"
        request += " -subj /CN=bench -addext subjectAltName=IP:127.0.0.1"
        path.write_bytes(subprocess.check_output(request.split(), stderr=subprocess.DEVNULL))
        yield path


def run_tickwire(
    args: argparse.Namespace,
    clients: int,
    input_rate: int,
    websocket: bool = False,
    certificate: Path | None = None,
    flags: tuple[object, ...] = (),
) -> Figures | None:
    """None if the crowd was not all there while the server was measured."""
    serve = ["--scene", args.scene, "--port", 0, "--http-port", 0, "--max-clients", clients]
    serve += ["--tls-cert", certificate, "--tls-key", certificate] if certificate else []
    with pinned(0, BIN / "tickwire-server", *serve, stderr=subprocess.PIPE) as server:
        port, http_port = listening_ports(server)
        alone = sample(server.pid, http_port, certificate)
        crowd = ["load", f"127.0.0.1:{port}", "--clients", clients, "--json", *flags]
        crowd += ["--warm-up", args.warm_up, "--seconds", args.seconds + 0.5]
        crowd += ["--input-rate", input_rate]
        crowd += ["--websocket", 1, "--http-port", http_port] if websocket else []
        crowd += ["--tls-ca", certificate] if certificate else []
        with pinned(1, BIN / "tickwire", *crowd, stdout=subprocess.PIPE) as load:

            def sample_both() -> dict[str, float]:
                generator = {"generator": sum(cpu_seconds(load.pid))}
                return sample(server.pid, http_port, certificate) | generator

            while sample_both()["clients"] < clients:
                time.sleep(0.1)
                if load.poll() is not None:
                    return None
            time.sleep(args.warm_up)
            before = sample_both()
            time.sleep(args.seconds)
            after = sample_both()
            output = load.communicate()[0]
    if load.returncode != 0 or not before["clients"] == after["clients"] == clients:
        return None
    if after["script_errors_total"]:
        sys.exit("the scene's script failed")
    report = json.loads(output)

    def per_second(name: str) -> float:
        return (after[name] - before[name]) / (after["time"] - before["time"])

    return {
        "cores": round(per_second("cpu"), 3),
        "kernelCores": round(per_second("system"), 3),
        "generatorCores": round(per_second("generator"), 3),
        "generatorToServer": round(per_second("generator") / per_second("cpu"), 2),
        "memoryMb": round(after["memory"], 1),
        "kBAConnection": round((after["memory"] - alone["memory"]) * 2**20 / 1000 / clients, 1),
        "minSnapshotsPerSecond": report["snapshotsPerSecond"]["min"],
        "p99GapMs": report["rawGapMs"]["p99"],
        "inputMs": {share: report["inputMs"][share] for share in ("p50", "p99")},
        "ticksPerSecond": round(per_second("ticks_total") / after["rooms"], 1),
        "bytesPerSecondPerClient": round(per_second("sent_bytes_total") / clients),
        "inputsPerSecond": round(per_second("inputs_total")),
    }


def run_bare(args: argparse.Namespace, clients: int, input_rate: int) -> Figures:
    command = [BIN / "bare_loop", clients, input_rate, min(args.seconds, 3)]
    return dict(json.loads(subprocess.check_output(list(map(str, command)))))


def run_peer(args: argparse.Namespace, clients: int, input_rate: int) -> Figures | None:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [HERE / "peer" / "run.sh", args.scene, clients, args.seconds, input_rate]
    settings = {"NODE": args.node, "PORT": str(port), "WARM_UP": str(args.warm_up)}
    run = subprocess.run(list(map(str, command)), env=os.environ | settings, stdout=subprocess.PIPE)
    if run.returncode != 0:
        return None
    report = json.loads(run.stdout)
    return {
        "cores": report["serverCpu"],
        "kernelCores": report["serverSystemCpu"],
        "generatorCores": report["loadCpu"],
        "memoryMb": report["serverRssMb"],
        "minSnapshotsPerSecond": report["patchesPerSecond"]["min"],
        "p99GapMs": report["interArrivalMs"]["p99"],
        "bytesPerSecondPerClient": report["bytesPerSecondPerClient"],
        "inputsPerSecond": report["server"]["inputsPerSecond"],
    }


def holds(run: Figures | None, inputs_due: int) -> bool:
    """A generator that leaves out inputs makes the crowd lighter than it is meant to be."""
    if run is None or run["inputsPerSecond"] < inputs_due * 59 / 60:
        return False
    return bool(run["minSnapshotsPerSecond"] >= 59 and run["p99GapMs"] <= 33)


def find_capacity(trial: Callable[[int], Figures | None], input_rate: int, guess: int) -> Figures:
    """Steps from the guess until one crowd is held and one is not, and then halves the gap."""
    held: Figures | None = None
    failed: Figures | None = None
    clients = guess
    for trials in itertools.count(1):
        run = trial(clients)
        figures = {"clients": clients} | (run or {})
        if holds(run, clients * input_rate):
            held, clients = figures, int(clients * CAPACITY_STEP) + 1
        else:
            failed, clients = figures, int(clients / CAPACITY_STEP)
        if clients == 0 or (held and failed and trials >= CAPACITY_TRIALS):
            break
        if held and failed:
            clients = (held["clients"] + failed["clients"]) // 2
    saturated = failed and failed.get("generatorCores", 0) > SATURATED
    return (held or {"clients": 0}) | {
        "limit": "generator" if saturated else "server",
        "failed": failed,
    }


def whole(run: Figures | None, server: str) -> Figures:
    return run or sys.exit(f"the crowd was not all there while {server} was measured")


def measure_costs(args: argparse.Namespace, servers: Servers, rate: int) -> dict[str, Figures]:
    """The servers take turns, since the machine's speed drifts."""
    runs: dict[str, list[Figures]] = {name: [] for name in servers}
    for _, (name, run) in itertools.product(range(args.turns), servers.items()):
        runs[name].append(whole(run(args, args.clients, rate), name))
    return {
        name: sorted(turns, key=lambda run: run["cores"])[len(turns) // 2]
        | {"coresEachTurn": [run["cores"] for run in turns]}
        for name, turns in runs.items()
    }


def measure_links(args: argparse.Namespace, rate: int) -> dict[str, Figures]:
    with new_certificate() as certificate:
        links = {"tls": (False, certificate), "wss": (True, certificate)}
        return {
            f"tickwire-{link}": whole(run_tickwire(args, args.clients, rate, *how), link)
            for link, how in links.items()
        }


def show(args: argparse.Namespace, part: str, rate: int, servers: dict[str, Figures]) -> None:
    compared = "cores" if part == "cost" else "clients"
    for ratio, other in (("toTcp", "tickwire"), ("toPeer", "peer")):
        if theirs := servers.get(other, {}).get(compared):
            servers["tickwire-ws"][ratio] = round(servers["tickwire-ws"][compared] / theirs, 2)
    for server, figures in servers.items():
        line = {"benchmark": f"crowd-{part}", "server": server, "scene": args.scene.stem}
        line |= {"clients": args.clients, "inputRate": rate, **figures}
        print(json.dumps(line, separators=(",", ":")), flush=True)


def main() -> None:
    formatter = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=formatter)
    parser.add_argument("scene", type=Path)
    parser.add_argument("--clients", type=int, default=1000)
    parser.add_argument("--seconds", type=int, default=5)
    parser.add_argument("--warm-up", type=int, default=4, metavar="SECONDS")
    parser.add_argument("--turns", type=int, default=3, help="of each server, for the cost")
    parser.add_argument("--input-rates", type=int, nargs="+", default=[0, 60], metavar="HZ")
    parser.add_argument("--node", help="Node 22 or later; without it the peer is left out")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    args = parser.parse_args()

    servers: Servers = {"tickwire": run_tickwire}
    servers |= {"tickwire-ws": partial(run_tickwire, websocket=True)}
    servers |= {"peer": run_peer} if args.node else {}
    for rate in args.input_rates:
        guesses = dict.fromkeys(servers, args.clients)
        if "cost" in args.only:
            costs = measure_costs(args, servers | {"bare": run_bare}, rate)
            show(args, "cost", rate, costs)
            guesses = {name: int(args.clients / max(costs[name]["cores"], 0.1)) for name in servers}
        if "links" in args.only and rate == max(args.input_rates):
            show(args, "links", rate, measure_links(args, rate))
        if "capacity" in args.only:
            found = {
                name: find_capacity(partial(run, args, input_rate=rate), rate, guesses[name])
                for name, run in servers.items()
            }
            show(args, "capacity", rate, found)


if __name__ == "__main__":
    main()
