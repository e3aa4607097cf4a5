"""Shapes and bodies, as the benchmark scenes write them."""

import math


def box(*size):
    return {"box": {"size": list(size)}}


def sphere(radius):
    return {"sphere": {"radius": radius}}


def hull(points):
    return {"hull": {"points": [round(c, 5) for p in points for c in p]}}


def prism(radius, bottom, top, sides):
    angles = [2 * math.pi * k / sides for k in range(sides)]
    return [[radius * math.cos(a), y, radius * math.sin(a)] for a in angles for y in (bottom, top)]


def static(name, shape, *position):
    return {"name": name, "motion": "static", "shape": shape, "position": list(position)}


def ground(width):
    return static("ground", box(width, 1, width), 0, -0.5, 0)
