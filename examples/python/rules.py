#!/usr/bin/python3
"""The rules of a coin game, run from outside the server by an admin client.

protoc -I proto --python_out=examples/python proto/*.proto
export TICKWIRE_ADMIN_TOKEN=$(openssl rand -hex 16)
tickwire-server --scene examples/python/coins.json &
examples/python/rules.py [HOST:PORT]
"""

import os
import random
import socket
import sys
from typing import Any

import wire_pb2 as wire
from client import connect, messages, send
from event_pb2 import Event
from google.protobuf.json_format import ParseDict  # type: ignore[import]


class CoinGame:
    def __init__(self, connection: socket.socket) -> None:
        self.connection = connection
        self.coins: dict[int, int] = {}  # By player.
        self.taken = 0  # The id of the last coin that was taken.

    def command(self, *commands: dict[str, Any]) -> None:
        """Send commands, in the form of their JSON, that land together on one tick."""
        request = {"command": {"batch": {"commands": list(commands)}}}
        send(self.connection, ParseDict({"request": request}, wire.ClientMessage()))

    def on_event(self, event: Event) -> None:
        kind = event.WhichOneof("kind")
        if kind == "joined":
            self.coins[event.joined.id] = 0
        elif kind == "left":
            del self.coins[event.left.player.id]
        elif kind == "state" and "coins" in event.state.values and event.tick == 0:
            self.coins[event.state.player] = int(event.state.values["coins"])  # From before us.
        elif kind == "reset":
            self.coins = dict.fromkeys(self.coins, 0)
        elif kind == "trigger_enter" and event.trigger_enter.body.player in self.coins:
            self.on_coin(event.trigger_enter.trigger.id, event.trigger_enter.body.player)
        elif kind == "player_message" and event.player_message.type == "cheer":
            self.command({"send": {"type": "cheer", "data": event.player_message.player}})

    def on_coin(self, coin: int, player: int) -> None:
        if coin == self.taken:  # It stays for a round trip, in which another may touch it.
            return
        self.taken = coin
        self.coins[player] += 1
        print(f"player {player} has {self.coins[player]}", flush=True)
        position = [random.uniform(-8, 8), 1, random.uniform(-8, 8)]
        self.command(
            {"remove": {"id": coin}},
            {"spawn": {"name": "coin", "prefab": "coin", "position": position}},
        )
        self.command({"setState": {"player": player, "values": {"coins": self.coins[player]}}})


def referee(connection: socket.socket) -> None:
    token = os.environ.get("TICKWIRE_ADMIN_TOKEN", "")
    hello = wire.Hello(version=1, role=wire.ADMIN, token=token, encoding=wire.PACKED)
    send(connection, wire.ClientMessage(hello=hello))
    game = CoinGame(connection)
    for message in messages(connection.makefile("rb")):
        if message.HasField("welcome"):
            print("the game is on", flush=True)
        elif message.HasField("event"):
            game.on_event(message.event)
        elif message.reply.result.error:
            print(message.reply.result.error, file=sys.stderr)


if __name__ == "__main__":
    connect(referee)
