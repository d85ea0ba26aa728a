"""Lay warm and cold air masses side by side, to make the weather on your secret goal cards."""

from takeback.core import kit

from .components import components
from .measures import figures, measure_help, measures
from .panels import panels
from .sensible import WithBots
from .words import describe, label, story

title = "Weather or Not?! (first)"
designer = "Cynthia, Rachel and Vicky"
players = range(2, 5)
version = 1
endings = {"board-full": "Every square has a mass."}
max_rounds = 100

hooks = kit.build(WithBots)

__all__ = [
    "components",
    "describe",
    "designer",
    "endings",
    "figures",
    "hooks",
    "label",
    "max_rounds",
    "measure_help",
    "measures",
    "panels",
    "players",
    "story",
    "title",
    "version",
]
