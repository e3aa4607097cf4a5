#!/usr/bin/env python3
"""Kill a server while it is writing a checkpoint, again and again, and check what comes back.

Its script counts ticks in the room's state, and checks that count against every body on a restore.
Prints one line of JSON, and fails if anything but the unfinished checkpoint was lost.
"""

import argparse
import json
import os
import random
import re
import subprocess
import tempfile
import time
from pathlib import Path

from crowd import BIN

BODIES = 2000
PATIENCE = 60
RULES = f"""
function on_tick(tick) world.setState{{values = {{tick = tick}}}} end
function on_restore()
  local tick = world.getState().tick
  for id = 1, {BODIES} do
    assert(math.abs(world.get{{id = id}}.position[2] - tick / 60) < 0.01)
  end
  print("whole at " .. tick)
end
"""


def write_game(folder: Path) -> None:
    bodies = [{"prefab": "ball", "position": [i % 50 * 3, 0, i // 50 * 3]} for i in range(BODIES)]
    ball = {"shape": {"sphere": {"radius": 1}}, "velocity": [0, 1, 0]}
    scene = {"script": "a.lua", "gravity": [0, 0, 0], "prefabs": {"ball": ball}, "bodies": bodies}
    (folder / "game.json").write_text(json.dumps(scene))
    (folder / "a.lua").write_text(RULES)


def run_until_killed(folder: Path, writes: int) -> str:
    """Kills it once that many checkpoints are in place and the next has begun. Returns its log."""
    unfinished, saved = folder / "state/unfinished", folder / "state/room-default.checkpoint"
    command = [str(BIN / "tickwire-server"), "--scene", "game.json", "--state-dir", "state"]
    command += ["--checkpoint-seconds", "0", "--port", "0", "--http-port", "0"]
    deadline = time.monotonic() + PATIENCE
    environment = os.environ | {"TICKWIRE_ADMIN_TOKEN": os.urandom(16).hex()}
    with subprocess.Popen(
        command, cwd=folder, env=environment, stderr=subprocess.PIPE, text=True
    ) as server:
        versions = set()
        while server.poll() is None and time.monotonic() < deadline:
            versions.add(saved.stat().st_mtime_ns if saved.exists() else 0)
            if len(versions) > writes and unfinished.exists():
                break
            time.sleep(0.0001)
        server.kill()
        return server.communicate()[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100, help="that land within a write")
    wanted = parser.parse_args().kills
    chance = random.Random(1)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_game(folder)
        run_until_killed(folder, 1)
        kills = within_write = tick = least = 0
        while within_write < wanted and kills < 10 * wanted:
            kills += 1
            within_write += (folder / "state/unfinished").exists()
            writes = chance.randint(2, 5)
            log = run_until_killed(folder, writes)
            whole = re.search(r"whole at (\d+)", log)
            if not whole or (tick := int(whole[1])) < least:
                raise SystemExit(f"kill {kills} lost a checkpoint of tick {least} or later:\n{log}")
            least = tick + writes
        print(json.dumps({"kills": kills, "withinWrite": within_write, "lost": 0, "tick": tick}))


if __name__ == "__main__":
    main()
