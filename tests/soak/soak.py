#!/usr/bin/env python3
"""Start a server on loopback, and hold a churning crowd on it among stalled readers and malformed
traffic. Prints a line of JSON, and fails on a crash, on memory that grows, on a replica that
differs from the server's world, or on a healthy client with under 59 snapshots a second.
"""

import argparse
import asyncio
import json
import os
import re
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any

from bad_clients import send_bad_clients

HERE = Path(__file__).resolve().parent
BIN = Path(os.environ.get("TICKWIRE_BIN", HERE.parent.parent / "build" / "bin"))
PATIENCE = 60
PLAYERS_A_ROOM = 25
MEAN_STAY = 50  # Seconds, for each player.
LEAST_RATE = 59
MOST_GROWTH = 1.05  # From the second quarter of the run to the last.
SHORTEST_FULL_RUN = (
    600  # Seconds. Buffers are still filling in the second quarter of a shorter one.
)
MEMORY = "process_resident_memory_bytes"
EXPECTED_CLOSES = {"bad_message", "too_large", "timed_out", "too_slow", "unauthorized"}


@contextmanager
def started(*command: object, **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    environment = {k: v for k, v in os.environ.items() if not k.startswith("TICKWIRE_")}
    environment["TICKWIRE_ADMIN_TOKEN"] = os.urandom(16).hex()
    with subprocess.Popen([str(word) for word in command], env=environment, **options) as process:
        try:
            yield process
        finally:
            process.kill()


class Server:
    def __init__(self, process: subprocess.Popen[bytes], log: Path) -> None:
        self.process = process
        deadline = time.monotonic() + PATIENCE
        while not (found := re.search(r"listening on \S+:(\d+) .*:(\d+)", log.read_text())):
            if process.poll() is not None or time.monotonic() > deadline:
                sys.exit(f"the server did not start:\n{log.read_text()}")
            time.sleep(0.05)
        self.port, self.http_port = int(found[1]), int(found[2])

    def get(self, path: str) -> str:
        connection = HTTPConnection("127.0.0.1", self.http_port, timeout=10)
        try:
            connection.request("GET", path)
            answer = connection.getresponse()
            if answer.status != 200:
                raise HTTPException(f"{path} answered {answer.status}")
            return answer.read().decode()
        finally:
            connection.close()

    def metrics(self) -> dict[str, float]:
        self.get("/healthz")
        pairs = re.findall(r"^([^#\s]\S*) (\S+)$", self.get("/metrics"), re.MULTILINE)
        return {name.removeprefix("tickwire_"): float(value) for name, value in pairs}

    def empties(self) -> bool:
        """Whether every client, kept seat and room that was opened goes in time."""
        for _ in range(PATIENCE):
            now = self.metrics()
            if (now["clients"], now["players"], now["rooms"]) == (0, 0, 1):
                return True
            time.sleep(1)
        return False


async def hold_crowd(server: Server, clients: int, seconds: int) -> dict[str, Any]:
    rooms = max(2, clients // PLAYERS_A_ROOM)
    flags = {
        "clients": clients,
        "seconds": seconds,
        "rooms": rooms,
        "churn": clients / MEAN_STAY,
        "input-rate": 60,
        "websocket": 0.2,
        "decode": 0.1,
        "http-port": server.http_port,
    }
    words = [f"--{name}={value}" for name, value in flags.items()]
    visits: Counter[str] = Counter()
    samples = []
    address = f"127.0.0.1:{server.port}"
    with started(
        BIN / "tickwire", "load", address, "--json", *words, stdout=subprocess.PIPE
    ) as load:
        bad = asyncio.create_task(send_bad_clients(server.port, server.http_port, rooms, visits))
        while load.poll() is None:
            samples.append(await asyncio.to_thread(server.metrics))
            await asyncio.sleep(1)
        bad.cancel()
        output = load.communicate()[0]
    if not output:
        sys.exit("FAILED: the load generator gave no results")
    return summary(json.loads(output), samples, visits)


def summary(crowd: Any, samples: list[dict[str, float]], visits: Counter[str]) -> dict[str, Any]:
    last, count = samples[-1], len(samples)
    quarters = [samples[i * count // 4 : (i + 1) * count // 4 + 1] for i in range(4)]
    closes = {name.split('"')[1].lower(): n for name, n in last.items() if "closes_total{" in name}
    kept = "seconds clients connected rejoins checksums failures snapshotsPerSecond gapMs generator"
    return {name: crowd[name] for name in kept.split()} | {
        "memoryMBByQuarter": [
            round(statistics.median(sample[MEMORY] for sample in quarter) / 1e6, 1)
            for quarter in quarters
        ],
        "serverCores": round(last["process_cpu_seconds_total"] / crowd["seconds"], 2),
        "droppedSeconds": last["dropped_seconds_total"],
        "badClients": visits.total(),
        "stalledReaders": visits["stalled reader"],
        "closes": {reason: int(n) for reason, n in closes.items() if n > 0},
    }


def complaints(found: dict[str, Any]) -> Iterator[str]:
    for reason, count in found["failures"].items():
        yield f"{count} clients were lost: {reason}"
    if found["connected"] < found["clients"]:
        yield f"only {found['connected']} clients got in"
    if found["checksums"] == 0:
        yield "no replica was compared with the server's world"
    if (rate := found["snapshotsPerSecond"]["min"]) < LEAST_RATE:
        excuse = ", and the generator was at its limit" if found["generator"]["saturated"] else ""
        yield f"a healthy client got {rate} snapshots a second{excuse}"
    if found["seconds"] < SHORTEST_FULL_RUN:
        print(f"memory is judged only from {SHORTEST_FULL_RUN} s on", file=sys.stderr)
        return
    _, early, _, late = found["memoryMBByQuarter"]
    if late > early * MOST_GROWTH:
        yield f"the server's memory grew from {early} to {late} MB"
    for reason in EXPECTED_CLOSES - found["closes"].keys():
        yield f"the server closed nobody as {reason}"


def soak(server: Server, clients: int, seconds: int) -> list[str]:
    try:
        found = asyncio.run(hold_crowd(server, clients, seconds))
        print(json.dumps(found), flush=True)
        failures = list(complaints(found))
        if not server.empties():
            failures.append("clients, seats or rooms outlived the crowd")
    except (OSError, HTTPException) as error:
        failures = [f"the server stopped answering: {error}"]
    server.process.terminate()
    if (code := server.process.wait(PATIENCE)) != 0:
        failures.append(f"the server exited with {code}")
    return failures


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/soak", description=__doc__)
    parser.add_argument("--seconds", type=int, default=1200, help="default: %(default)s")
    parser.add_argument("--clients", type=int, default=1000, help="default: %(default)s")
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that its children end with it.
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "log")
        command = [BIN / "tickwire-server", "--scene", HERE / "game.json", "--port=0"]
        command += ["--http-port=0", "--state-dir", Path(folder, "state")]
        with log.open("w") as sink, started(*command, stderr=sink) as process:
            failures = soak(Server(process, log), options.clients, options.seconds)
        # Anything but a line of news or a warning: an error, or a crash's last words.
        failures += re.findall(r"^(?!\S+ (?:info|warning) ).+", log.read_text(), re.MULTILINE)[:20]
    if failures:
        sys.exit("\n".join(f"FAILED: {failure}" for failure in failures))
    print("OK", file=sys.stderr)


if __name__ == "__main__":
    main()
