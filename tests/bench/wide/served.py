"""What a server on loopback and its clients do. Each function times some features at one size."""

import json
from pathlib import Path

from . import inputs
from .offline import record
from .programs import TCP, TLS, WEBSOCKET, WSS, Link, Server, Timings
from .programs import joined, new_path, run, serving, write, write_scene

SNAPSHOTS = 15
# TLS only carries bytes, so it is timed with one command that brings many, and one that sends many.
BULKY_COMMANDS = ["get", "spawn"]


def pause(server: Server) -> None:
    run("tickwire", "send", server.address(), '{"pause":{}}')


def both_ends(feature: str, link: Link, times: tuple[float, float]) -> Timings:
    yield feature, f"{link.name}, server", times[0]
    yield feature, f"{link.name}, {'web' if link.web else 'C++'} client", times[1]


def starting(bodies: int) -> Timings:
    scene, state = write_scene(inputs.drift(bodies)), new_path()
    with serving("--scene", scene) as server:
        yield "start", "server", server.cpu_ms()
    for how in ("a new --state-dir", "from a checkpoint"):
        with serving("--scene", scene, "--state-dir", state) as server:
            yield "start", f"server, {how}", server.cpu_ms()
            pause(server)  # A room is saved only once it has ticked.


def shared_meshes(bodies: int) -> Timings:
    scene = write_scene(inputs.forest(bodies))
    with serving("--scene", scene, "--state-dir", new_path()) as server:
        yield "load a shared mesh", "server, a new --state-dir", server.cpu_ms()
        with joined(server, "PACKED") as client:
            yield from both_ends("join, with a shared mesh", TCP, client.joining)


def commands(count: int) -> Timings:
    scene, kinds = write_scene(inputs.depot(count)), inputs.commands(count)
    files = {kind: write(inputs.json_lines(calls)) for kind, calls in kinds.items()}
    for link in (TCP, WEBSOCKET, TLS):
        with serving("--scene", scene, link=link) as server, joined(server, "NO_FRAMES") as client:
            pause(server)
            for kind in BULKY_COMMANDS if link.tls else list(files):
                yield from both_ends(kind, link, client.ask("send", files[kind]))
    with serving("--scene", scene) as server:
        pause(server)
        for kind in BULKY_COMMANDS:
            batch = json.dumps({"batch": {"commands": kinds[kind]}})
            before = server.cpu_ms()
            sending = run("tickwire", "send", server.address(), "-", text=batch)
            yield kind, "a batch, server", server.cpu_ms() - before
            yield kind, "a batch, tickwire send", sending


def follow(feature: str, scene: Path, encoding: str, *more_links: Link) -> Timings:
    """The server's time includes its steps."""
    for link in (TCP, WEBSOCKET, *more_links):
        with serving("--scene", scene, link=link) as server, joined(server, encoding) as client:
            if link.web:
                client.ask("follow", SNAPSHOTS)  # JavaScript is compiled as it runs.
            yield from both_ends(f"{SNAPSHOTS} {feature}", link, client.ask("follow", SNAPSHOTS))


def snapshots(bodies: int) -> Timings:
    scene = write_scene(inputs.drift(bodies))
    yield from follow("packed snapshots", scene, "PACKED")
    with serving("--scene", scene) as server:
        watch = ["watch", server.address(), "--json", "--seconds", SNAPSHOTS / 60]
        yield f"{SNAPSHOTS} packed snapshots", "watch --json", run("tickwire", *watch)
    _, recording = record(scene, 4 * SNAPSHOTS)
    with serving("replay", recording) as server, joined(server, "PACKED") as client:
        yield f"{SNAPSHOTS} packed snapshots", "replay, server", client.ask("follow", SNAPSHOTS)[0]
    yield from follow("plain snapshots", scene, "PLAIN", TLS)


def events(bodies: int) -> Timings:
    yield from follow("ticks of contacts", write_scene(inputs.hail(bodies)), "PACKED")


def state(values: int) -> Timings:
    scene = write_scene(inputs.scenery(values), f"local N = {values} {inputs.CHANGING_STATE}")
    yield from follow("ticks of changing state", scene, "PACKED")


def joining(bodies: int) -> Timings:
    scene = write_scene(inputs.scenery(bodies))
    for link in (TCP, WEBSOCKET, TLS, WSS):
        with serving("--scene", scene, link=link) as server, joined(server, "PACKED") as client:
            yield from both_ends("join", link, client.joining)


def crowds(players: int) -> Timings:
    """Each player is told of every other, so this job grows with the square of its size."""
    scene = write_scene(inputs.depot(100))
    for link in (TCP, WEBSOCKET, TLS):
        with serving("--scene", scene, link=link) as server:
            pause(server)
            load = ["--clients", players, "--seconds", 0.1, "--input-rate", 1]
            load += ["--http-port", server.http_port, "--websocket", int(link.web)]
            before = server.cpu_ms()
            run("tickwire", "load", server.address(), *load)
            yield "players join", f"{link.name}, server", server.cpu_ms() - before
