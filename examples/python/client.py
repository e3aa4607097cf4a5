#!/usr/bin/python3
"""Follow a Tickwire server, and print each tick's positions as a line of JSON.

protoc -I proto --python_out=examples/python proto/*.proto
examples/python/client.py [HOST:PORT]
"""

import json
import socket
import sys
from collections.abc import Callable, Iterator
from itertools import count
from typing import BinaryIO

import wire_pb2 as wire


def send(connection: socket.socket, message: wire.ClientMessage) -> None:
    prefix, size = bytearray(), message.ByteSize()
    while size >= 0x80:  # The length goes first, as a varint: seven bits a byte, lowest first.
        prefix.append(size & 0x7F | 0x80)
        size >>= 7
    connection.sendall(prefix + bytes([size]) + message.SerializeToString())


def read(stream: BinaryIO, size: int) -> bytes:
    if len(data := stream.read(size)) < size:
        raise ConnectionError("the server went away")
    return data


def messages(stream: BinaryIO) -> Iterator[wire.ServerMessage]:
    while True:
        size = 0
        for shift in count(0, 7):
            byte = read(stream, 1)[0]
            size |= (byte & 0x7F) << shift
            if byte < 0x80:
                break
        message = wire.ServerMessage.FromString(read(stream, size))
        if message.HasField("close"):
            raise ConnectionError(message.close.reason)
        yield message


def follow(connection: socket.socket) -> None:
    send(connection, wire.ClientMessage(hello=wire.Hello(version=1, encoding=wire.PLAIN)))
    names: dict[int, str] = {}
    positions: dict[int, list[float]] = {}
    regions: dict[int, int] = {}  # Of each body. Without a view radius, all are in region 0.
    holder = "frame"  # The kind of message that holds the states.
    for message in messages(connection.makefile("rb")):
        if message.HasField("body"):
            names[message.body.id] = message.body.name
        if message.welcome.view_radius:
            holder = "part"
        if message.HasField(holder):
            part = getattr(message, holder)
            for body in list(regions) if part.keyframe else part.removed:
                if regions.get(body) == part.region:
                    del regions[body]
            for state in part.states:
                regions[state.id] = part.region
                positions[state.id] = list(state.position)
        if message.HasField("frame"):
            frame = message.frame
            for gone in positions.keys() - regions.keys():
                del names[gone], positions[gone]
            bodies = [{"id": n, "name": names[n], "position": p} for n, p in positions.items()]
            print(json.dumps({"tick": frame.tick, "bodies": bodies}), flush=True)
            send(connection, wire.ClientMessage(ack=frame.tick))


def connect(session: Callable[[socket.socket], None]) -> None:
    """Run a session with the server that the command line names."""
    host, _, port = (sys.argv[1] if len(sys.argv) > 1 else "127.0.0.1:7777").rpartition(":")
    if not port.isdecimal():
        sys.exit(f"usage: {sys.argv[0]} [HOST:PORT]")
    try:
        connection = socket.create_connection((host, int(port)))
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        session(connection)
    except OSError as error:
        sys.exit(f"{host}:{port}: {error}")


if __name__ == "__main__":
    connect(follow)
