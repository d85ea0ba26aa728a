"""Where damaged files go, so that they stop nothing and are not lost."""

from pathlib import Path

from takeback.events.errors import Refused
from takeback.events.records import new_id
from takeback.events.textfile import write_whole

SET_ASIDE = "set-aside"


def set_aside(path: Path, content: bytes | None = None, root: Path | None = None) -> Path:
    """Move a file of the data folder away; or, given its `content`, only save that there."""
    target = (root or path.parent.parent) / SET_ASIDE / f"{new_id()[:6]}-{path.name[-200:]}"
    if content is not None:
        write_whole(target, content)
        return target
    try:
        target.parent.mkdir(exist_ok=True)
        return path.replace(target)
    except OSError as error:
        raise Refused(f"{path} is damaged, and cannot be moved: {error.strerror}.") from None
