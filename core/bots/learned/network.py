"""A trained bot as data: its weights, what it was trained on, and its file.

The file is a NumPy archive of plain arrays, with the rest as JSON. It never holds a pickle.
"""

import io
import zipfile
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct

from takeback.core.bots.learned.layout import Layout
from takeback.core.bots.learned.vocabulary import Floats, Integers
from takeback.events.errors import Refused, shorten

FORMAT = 2
"""Format 1 is the same without the fields of `Training` from `updates` on."""
MOST_BYTES = 256 << 20


class Damaged(Refused):
    """A file holds no bot that any version of Takeback could read."""


class Network(Struct, frozen=True):
    """Two hidden layers turn a view's features into a query and a value. A move's score is the
    query times the sum of its features' weights."""

    view_keys: Integers
    view_weights: Floats
    first_bias: Floats
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    """Its last column gives the value."""
    output_bias: Floats
    move_keys: Integers
    move_weights: Floats


class Training(Struct, frozen=True):
    """What a bot was trained on."""

    format: int
    game: str
    version: int
    digest: str
    rules: dict[str, Any]
    layout: Layout
    adviser: str
    """The game's own bot, whose choice it is told; or nothing."""
    uses_features: bool
    cooperative: bool
    """Every seat always got the same payoff, so there is nobody to play against."""
    payoff_mean: float
    payoff_spread: float
    games: int = 0
    seconds: float = 0.0
    version_id: str = ""
    usual_length: float = 0.0
    """The mean number of events in the games of its first look."""
    settled: tuple[str, ...] = ()
    """The kinds of decision in which it follows the adviser without thinking."""
    updates: int = 0
    lead_spread: float = 0.0
    """Twice that of the final leads in its first look, since better play scores more. It is 0 unless
    the leader wins."""
    usual_rounds: float = 0.0
    observes: bool = False
    """It reads the game's `Observation`, and not its view."""


class TrainedBot(Struct, frozen=True):
    training: Training
    network: Network

    def as_bytes(self) -> bytes:
        content = io.BytesIO()
        training = np.frombuffer(msgspec.json.encode(self.training), np.uint8)
        np.savez(content, training=training, **msgspec.structs.asdict(self.network))
        return content.getvalue()


def read_trained(content: bytes, source: str) -> TrainedBot:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
                raise ValueError("it is too large")
            if part := archive.testzip():
                raise ValueError(f"its part {part} has changed")
        with np.load(io.BytesIO(content), allow_pickle=False) as arrays:
            raw = msgspec.json.decode(arrays["training"].tobytes())
            if raw["format"] not in (1, FORMAT):
                raise Refused(
                    f"{source} is in format {raw['format']}, and this Takeback reads format {FORMAT}."
                )
            network = Network(*(arrays[name] for name in Network.__struct_fields__))
        _check(network)
        return TrainedBot(msgspec.convert(raw, Training), network)
    except Refused:
        raise
    except Exception as error:  # One wrong byte can make zipfile raise nearly anything.
        raise Damaged(
            f"{source} is damaged, or is not a trained bot ({shorten(str(error))})."
        ) from None


def _check(n: Network) -> None:
    (views, first), (moves, query), (_, second) = (
        n.view_weights.shape,
        n.move_weights.shape,
        n.hidden.shape,
    )
    shapes = [
        (views,),
        (views, first),
        (first,),
        (first, second),
        (second,),
        (second, query + 1),
        (query + 1,),
        (moves,),
        (moves, query),
    ]
    for name, array, shape in zip(
        Network.__struct_fields__, msgspec.structs.astuple(n), shapes, strict=True
    ):
        if (
            array.shape != shape
            or array.dtype != (np.int64 if name.endswith("keys") else np.float32)
            or not np.isfinite(array).all()
        ):
            raise ValueError(f"its {name} do not fit")
