#!/usr/bin/env python3
"""Measure what a crowd that joins all at once costs the clients who are already there.

The server has CPU 0, and all its clients are on loopback and have CPU 1. Prints a line of JSON
with the longest gap between the others' snapshots, without the crowd and with it.
"""

import argparse
import json
import os
import selectors
import socket
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path

from crowd import BIN, listening_ports, pinned

# {"hello": {"version": 1, "encoding": "PACKED"}}, with its length. It waits for no probe.
HELLO = bytes.fromhex("060a0408011801")
SECONDS = 5


def storm(port: int, clients: int, until: float) -> float:
    """Join, and read until the time is up. Returns the seconds until all had been sent a world."""
    buffer = bytearray(1 << 20)
    with ExitStack() as stack, selectors.DefaultSelector() as selector:
        address = ("127.0.0.1", port)
        links = [stack.enter_context(socket.create_connection(address)) for _ in range(clients)]
        start = last_served = time.monotonic()
        for link in links:
            link.sendall(HELLO)
            selector.register(link, selectors.EVENT_READ)
        while time.monotonic() < until:
            for key, _ in selector.select(0.1):
                if os.readv(key.fd, [buffer]) > 20_000:
                    last_served = time.monotonic()
    return last_served - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene", type=Path)
    parser.add_argument("--clients", type=int, default=1000)
    args = parser.parse_args()
    os.sched_setaffinity(0, {1})
    line = {"benchmark": "joins", "scene": args.scene.stem, "clients": args.clients}

    serve = ["--scene", args.scene, "--port", 0, "--http-port", 0]
    with pinned(0, BIN / "tickwire-server", *serve, stderr=subprocess.PIPE) as server:
        port = listening_ports(server)[0]
        others = ["load", f"127.0.0.1:{port}", "--clients", 10, "--seconds", SECONDS, "--json"]
        time.sleep(3)  # For the scene to settle.
        for name, crowd in (("maxGapMsAlone", 0), ("maxGapMs", args.clients)):
            with pinned(1, BIN / "tickwire", *others, stdout=subprocess.PIPE) as load:
                time.sleep(1)
                if crowd:
                    line["secondsToJoin"] = round(storm(port, crowd, time.monotonic() + SECONDS), 2)
                line[name] = json.loads(load.communicate()[0])["rawGapMs"]["max"]
    print(json.dumps(line, separators=(",", ":")))


if __name__ == "__main__":
    main()
