"""A hosted session's links. They lie with the user's settings, since a data folder gets shared."""

import hmac
import secrets
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from takeback.core.loading.trust import settings_folder
from takeback.events.errors import Refused
from takeback.events.textfile import decoded, read_raw, write_whole

FORMAT = 1


def new_token() -> str:
    """128 bits, in signs that no chat program takes for the end of a link."""
    return secrets.token_hex(16)


class Links(Struct):
    format: int
    tokens: list[str]
    """For watchers, and then for each seat."""
    key: str
    port: int | None = None
    host_seat: int = 0

    @classmethod
    def of(cls, session_id: str, seats: int) -> "Links":
        with suppress(Refused, msgspec.DecodeError):
            kept = msgspec.json.decode(decoded(read_raw(_path(session_id), 1 << 16)), type=cls)
            if len(kept.tokens) == seats + 1 and min(map(len, kept.tokens)) >= 32:
                return kept
        return cls(FORMAT, [new_token() for _ in range(seats + 1)], new_token())

    def save(self, session_id: str) -> None:
        path = _path(session_id)
        with suppress(OSError):  # Writing says what is wrong.
            path.parent.mkdir(parents=True, exist_ok=True)
            path.parent.chmod(0o700)
        write_whole(path, msgspec.json.encode(self))

    def seat_of(self, token: str) -> int | None:
        given = token.encode(errors="replace")
        fitting = [
            n for n, own in enumerate(self.tokens) if hmac.compare_digest(own.encode(), given)
        ]
        return fitting[0] if fitting else None

    def ticket(self, seat: int) -> str:
        """Only a page that came from the link itself can read this, so no other site's can play."""
        return hmac.new(self.key.encode(), self.tokens[seat].encode(), "sha256").hexdigest()[:32]


def _path(session_id: str) -> Path:
    return settings_folder() / "links" / f"{session_id}.json"
