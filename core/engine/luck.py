"""Luck keyed by purpose: an outcome depends only on the seed, its stream and its place in it."""

import math
import secrets
import struct
from bisect import bisect_right
from collections.abc import Callable
from hashlib import blake2b
from itertools import accumulate
from typing import Any, TypeVar

from takeback.core.contract.prompts import Chance, Event

MAX_SEED = 2**63 - 1
T = TypeVar("T")
_PLACES = [b"%d" % place for place in range(1000)]
_unpack = struct.Struct(">Q").unpack
_from_bytes = int.from_bytes


def new_seed() -> int:
    """A seed that is short enough to say aloud."""
    return secrets.randbelow(10**9)


def derive(seed: int, purpose: object, place: int = 0) -> int:
    """Another seed, the same in every process and Python version."""
    digest = blake2b(f"{seed}/{purpose}/{place}".encode(), digest_size=8).digest()
    return int.from_bytes(digest, "big") >> 1


def outcome(chance: Chance, seed: int, place: int) -> Event:
    """What the `place`-th throw of this stream gives."""
    # This is `derive` and `event_at`, written out: a third of all events come through here.
    digest = blake2b(f"{seed}/{chance.stream}/{place}".encode(), digest_size=8).digest()
    point, weights, faces = (_from_bytes(digest) >> 11) / 2**53, chance.weights, chance.outcomes
    if weights is None:
        face: Event = faces[int(point * len(faces))]
    else:
        bounds = list(accumulate(weights))
        if len(bounds) != len(faces) or min(weights) < 0 or not bounds[-1] < math.inf:
            raise IndexError("bad weights")  # The caller has `check_prompt` explain it.
        face = faces[bisect_right(bounds, point * bounds[-1])]
    return face if chance.make is None else chance.make(face)


def event_at(chance: Chance, index: int) -> Event:
    face: Event = chance.outcomes[index]
    return face if chance.make is None else chance.make(face)


def possible(chance: Chance) -> list[int]:
    """The indices of the outcomes that can come up."""
    weights = chance.weights
    return [i for i in range(len(chance.outcomes)) if weights is None or weights[i] > 0]


def hasher_of(seed: int, stream: str) -> Callable[[], Any]:
    """It makes hashers that have been given all but the place."""
    return blake2b(f"{seed}/{stream}/".encode(), digest_size=8).copy


def deal(start: Callable[[], Any], first: int, bag: list[T], count: int) -> list[T]:
    """What so many throws from the `first` on take out of a bag, in which all are equally likely."""
    faces, size = [], len(bag)
    for place in range(first, first + count):
        hasher = start()
        hasher.update(_PLACES[place] if place < 1000 else b"%d" % place)
        faces.append(bag.pop(_unpack(hasher.digest())[0] * size >> 64))
        size -= 1
    return faces
