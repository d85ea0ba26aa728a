"""Stopping a designer's code that never returns, on whatever thread, at no cost to the rest.

A thread looks at the others a few times a second. If it finds the very same call of a game's code
for too long, it raises `Stuck` in there, and the error is reported with its file and line.
"""

import os
import sys
import threading
import time
import traceback
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from types import CodeType, FrameType

from takeback.core.contract.errors import Stuck
from takeback.core.contract.prompts import Choose
from takeback.core.engine.playout import BOT_CALL

INTERVAL = 0.25
DEFAULT_SECONDS = 5.0
THINKING = 24
"""A bot, or a file that is being loaded, may take so many times as long."""

_homes: set[str] = set()
_caught: set[CodeType] = set()
"""Code that has been stuck before gets less patience."""


def watch(home: Path) -> None:
    """From now on, watch calls into this file or folder."""
    if not _homes:
        threading.Thread(target=_patrol, daemon=True, name="watchdog").start()
    _homes.add(str(home) + os.sep * home.is_dir())


def _patrol() -> None:
    ages: dict[FrameType, float] = {}
    while True:
        time.sleep(INTERVAL)  # Counting looks, not the clock, lets a laptop sleep.
        ages = _look(ages)


def _look(before: Mapping[FrameType, float]) -> dict[FrameType, float]:
    ages, homes = {}, tuple(_homes)
    for thread, innermost in sys._current_frames().items():
        frames = (frame for frame, _ in traceback.walk_stack(innermost))
        stack = takewhile(lambda frame: frame.f_code is not BOT_CALL, frames)
        calls = [frame for frame in stack if frame.f_code.co_filename.startswith(homes)]
        if calls:
            call = calls[-1]
            ages[call] = before.get(call, 0) + INTERVAL
            if call in before and ages[call] > _patience(call):
                import ctypes

                _caught.add(call.f_code)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    ctypes.c_ulong(thread), ctypes.py_object(Stuck)
                )
                del ages[call]
    return ages


def _patience(call: FrameType) -> float:
    seconds = DEFAULT_SECONDS
    with suppress(KeyError, ValueError):
        seconds = float(os.environ["TAKEBACK_PATIENCE"])
    if call.f_code in _caught:
        return seconds / 5
    # A bot is the one function of a game that is given a decision.
    is_bot = any(isinstance(value, Choose) for value in _arguments(call))
    return seconds * THINKING if is_bot or call.f_code.co_name == "<module>" else seconds


def _arguments(call: FrameType) -> Iterator[object]:
    code, values = call.f_code, call.f_locals
    return (values.get(name) for name in code.co_varnames[: code.co_argcount])
