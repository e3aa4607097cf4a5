"""What a public server meets beside its players: stalled readers and malformed traffic."""

import asyncio
import random
import socket
import struct
from collections import Counter
from typing import NamedTuple

VISITS_A_SECOND = 20
OUTLASTS_HELLO = 12
OUTLASTS_STALL = 75
PLAYER, ADMIN = 1, 2
UPGRADE = (
    b"GET /ws HTTP/1.1\r\nHost: localhost\r\nConnection: upgrade\r\nUpgrade: websocket\r\n"
    b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)


class Visit(NamedTuple):
    """It sends these parts a moment apart, never reads, and hangs up after `seconds`."""

    parts: list[bytes]
    seconds: float = 0.5
    http: bool = False


def varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def framed(message: bytes) -> bytes:
    return varint(len(message)) + message


def field(number: int, value: int | bytes) -> bytes:
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    return varint(number << 3 | 2) + framed(value)


def kinds_of_visit(chance: random.Random, room: bytes) -> dict[str, tuple[int, Visit]]:
    """Each with how common it is. The field numbers are those of wire.proto."""

    def hello(*fields: bytes) -> bytes:  # A later field replaces an earlier one.
        return framed(field(1, field(1, 1) + field(5, room) + b"".join(fields)))

    noise = chance.randbytes(chance.randint(1, 3000))
    player = hello(field(2, PLAYER), field(3, 1))
    step = framed(field(2, field(1, 1) + field(2, struct.pack("<2f", 1, 0))))
    not_a_number = framed(field(2, field(2, struct.pack("<2f", float("nan"), 0))))
    damaged = bytearray(step + framed(field(6, field(2, b"chat"))) + framed(field(3, field(2, 1))))
    damaged[chance.randrange(len(damaged))] = chance.randrange(256)
    own_room = field(5, b"passing-%d" % chance.getrandbits(32))
    return {
        "stalled reader": (2, Visit([hello()], OUTLASTS_STALL)),
        "asks without reading": (1, Visit([hello(), framed(field(7, b"")) * 2000], 20)),
        "silence": (2, Visit([], OUTLASTS_HELLO)),
        "noise": (15, Visit([noise])),
        "half a hello": (10, Visit([player[: chance.randrange(len(player))]])),
        "too large": (10, Visit([varint(1 << chance.randint(13, 63)), noise])),
        "wrong version": (5, Visit([hello(field(1, 99))])),
        "wrong token": (5, Visit([hello(field(2, ADMIN), field(4, b"guess"))])),
        "wrong resume": (5, Visit([hello(field(12, room + b":1:guess"))])),
        "noise after hello": (10, Visit([player, framed(noise)])),
        "damaged input": (10, Visit([player, bytes(damaged)])),
        "not a number": (5, Visit([player, not_a_number])),
        "never comes back": (2, Visit([hello(field(2, PLAYER), field(11, 1)), step])),
        "opens a room": (2, Visit([hello(own_room)])),
        "HTTP noise": (5, Visit([noise], http=True)),
        "HTTP half a request": (2, Visit([UPGRADE[:30]], OUTLASTS_HELLO, http=True)),
        "HTTP large header": (3, Visit([UPGRADE[:-2] + b"X: y\r\n" * 5000], http=True)),
        "HTTP odd path": (3, Visit([b"GET /..%2f%00%zz HTTP/1.1\r\n\r\n"], http=True)),
        "WebSocket noise": (5, Visit([UPGRADE, noise], http=True)),
    }


async def pay(visit: Visit, port: int, ends_with_reset: bool) -> None:
    loop = asyncio.get_running_loop()
    with socket.socket() as link:
        link.setblocking(False)
        link.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        link.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", ends_with_reset, 0))
        try:
            await loop.sock_connect(link, ("127.0.0.1", port))
            for part in visit.parts:
                await loop.sock_sendall(link, part)
                await asyncio.sleep(0.1)
            await asyncio.sleep(visit.seconds)
        except OSError:
            pass  # The server may hang up on any of these.


async def send_bad_clients(port: int, http_port: int, rooms: int, made: Counter[str]) -> None:
    """Goes on until it is cancelled, counting its visits in `made`."""
    chance = random.Random(1)
    async with asyncio.TaskGroup() as visits:
        while True:
            kinds = kinds_of_visit(chance, b"load-%d" % chance.randint(1, rooms))
            [kind] = chance.choices(list(kinds), [weight for weight, _ in kinds.values()])
            visit = kinds[kind][1]
            made[kind] += 1
            visits.create_task(pay(visit, http_port if visit.http else port, chance.random() < 0.5))
            await asyncio.sleep(1 / VISITS_A_SECOND)
