"""Making any text safe to show: control characters become visible, and nothing else changes."""

import re
import shlex
import subprocess
import sys
from collections.abc import Sequence

_CONTROLS = re.compile(
    "[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: object, lines: bool = False) -> str:
    """ESC becomes ␛, and so on. With `lines`, a newline stays one."""

    def picture(found: re.Match[str]) -> str:
        code = ord(found[0])
        if lines and code == 10:
            return "\n"
        return chr(0x2400 + code) if code < 32 else "␡" if code == 127 else f"\\u{code:04x}"

    return _CONTROLS.sub(picture, str(text))


def command_line(arguments: Sequence[str]) -> str:
    """A command as this system's shell takes it: cmd.exe knows no single quotes."""
    if sys.platform != "win32":
        return shlex.join(arguments)
    quoted = (subprocess.list2cmdline([argument]) for argument in arguments)
    return " ".join(f'"{q}"' if q[0] != '"' and re.search("[&|<>^(),;]", q) else q for q in quoted)
