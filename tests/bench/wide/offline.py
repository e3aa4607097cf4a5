"""What needs no socket. Each function times some features at one size.

The time is that of a whole run of the program, from its start to its end.
"""

from pathlib import Path

from . import inputs
from .programs import Timings, lines_of, new_path, offline, run, write, write_scene

TICKS = 60
PAUSE: list[inputs.Json] = [{"pause": {}}]


def simulate(scene: object, ticks: int = 0, *flags: object) -> float:
    return offline("simulate", scene, "--ticks", ticks, *flags)


def record(scene: Path, ticks: int, *flags: object) -> tuple[float, Path]:
    file = new_path()
    return (
        run("tickwire-server", "simulate", scene, "--ticks", ticks, "--record", file, *flags),
        file,
    )


def loading(bodies: int) -> Timings:
    yield "load and print", "simulate", simulate(write_scene(inputs.depot(bodies)))


def loading_parts(count: int) -> Timings:
    yield "load distinct hulls", "simulate", simulate(write_scene(inputs.quarry(count)))
    yield "load distinct prefabs", "simulate", simulate(write_scene(inputs.catalogue(count)))


def levels(triangles: int) -> Timings:
    yield "load a level", "JSON", simulate(write_scene(inputs.hills(triangles)))
    for line in lines_of("level_bench", triangles):
        yield "load a level", line["form"], 1000 * line["seconds"]


def checking(bodies: int) -> Timings:
    scenes = {"bodies": inputs.depot, "hulls": inputs.quarry, "prefabs": inputs.catalogue}
    for name, make in scenes.items():
        yield f"check {name}", "check", offline(
            "check", write_scene(make(bodies)), "--ticks", TICKS
        )


def moving(bodies: int) -> Timings:
    scene = write_scene(inputs.drift(bodies))
    cost, recording = record(scene, TICKS)
    yield "60 ticks", "simulate", simulate(scene, TICKS)
    yield "60 ticks", "simulate --every 1", simulate(scene, TICKS, "--every", 1)
    yield "60 ticks", "simulate --record", cost
    yield "60 ticks", "replay --verify", offline("replay", recording, "--verify")


def long_runs(ticks: int) -> Timings:
    cost, recording = record(write_scene(inputs.hail(20)), ticks)
    yield "a long run", "simulate --record", cost
    yield "a long run", "replay --verify", offline("replay", recording, "--verify")


def obeying(scene: Path, calls: list[inputs.Json], tick: int = 1) -> float:
    """The world is paused on that tick, so that no step follows."""
    lines = inputs.json_lines([call | {"tick": tick} for call in PAUSE + calls])
    return simulate(scene, tick, "--commands", write(lines))


def shared_meshes(bodies: int) -> Timings:
    scene = write_scene(inputs.forest(bodies))
    changes = [{"set": {"name": f"tree {i}", "data": {"ripe": True}}} for i in range(bodies)]
    yield "load a shared mesh", "simulate", simulate(scene)
    yield "load a shared mesh", "simulate --record", record(scene, 0)[0]
    yield "set, on a shared mesh", "--commands", obeying(scene, changes)


def whole_worlds(bodies: int) -> Timings:
    hub, drift = write_scene(inputs.hub(bodies)), write_scene(inputs.drift(bodies))
    yield "load joints", "simulate", simulate(hub)
    yield "load joints, and reset", "--commands", obeying(hub, [{"reset": {}}])
    yield "load joints, and remove their body", "--commands", obeying(hub, [{"remove": {"id": 1}}])
    rays = inputs.commands(bodies)["ray"][:200]
    yield "10 ticks and 200 rays", "--commands", obeying(drift, rays, 10)
    rewound = [{"ray": call["ray"] | {"atTick": 2.5}} for call in rays]
    yield "10 ticks and 200 rewound rays", "--commands", obeying(drift, rewound, 10)


def players(count: int) -> Timings:
    scene = write_scene(inputs.depot(1000))
    joins = [{"join": {}, "tick": 1}] * count
    steps = [
        {"input": {"player": i + 1, "move": [0, -1], "look": [i + tick / 20, 0]}, "tick": tick}
        for tick in range(1, TICKS + 1)
        for i in range(count)
    ]
    flags = ["--commands", write(inputs.json_lines(joins + steps))]
    cost, recording = record(scene, TICKS, *flags)
    yield "players join", "--commands", obeying(scene, joins)
    yield "60 ticks of input", "simulate", simulate(scene, TICKS, *flags)
    yield "60 ticks of input", "simulate --record", cost
    yield "60 ticks of input", "replay --verify", offline("replay", recording, "--verify")


def commands(count: int) -> Timings:
    depot = inputs.depot(count)
    scene = write_scene(depot)
    yield "load, with no commands", "--commands", obeying(scene, [])
    for kind, calls in inputs.commands(count).items():
        yield f"load and {kind}", "--commands", obeying(scene, calls)
        scripted = write_scene(depot, inputs.lua_calls(PAUSE + calls))
        yield f"load and {kind}", "Lua", simulate(scripted, 1)


def scripts(count: int) -> Timings:
    for name, lua in inputs.LUA_WORK.items():
        scene = write_scene(inputs.scenery(count), f"local N = {count} {lua}")
        yield f"60 ticks of {name}", "Lua", simulate(scene, TICKS)


def events(bodies: int) -> Timings:
    hail = inputs.hail(bodies)
    hooked = write_scene(hail, inputs.CONTACT_HOOKS)
    yield "60 ticks of contacts", "simulate", simulate(write_scene(hail), TICKS)
    yield "60 ticks of contacts", "simulate, with Lua", simulate(hooked, TICKS)


def checkpoints(bodies: int) -> Timings:
    [line] = lines_of("checkpoint_bench", bodies)
    yield "save a checkpoint", "simulation thread", line["simulationMs"]
    yield "save a checkpoint", "other thread", line["encodeMs"]
