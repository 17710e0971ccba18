"""Write a file whole or not at all, and never over an input."""

import contextlib
import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from ..errors import BadInput

FilePath = str | os.PathLike[str]


def check_output(path: FilePath, inputs: Iterable[FilePath] = ()) -> Path:
    """Refuse a `path` that cannot or must not be written. Call this before any long work.

    An input may be a folder, which stands for its files, or ``"-"`` for standard input.
    """
    target = Path(path).expanduser()
    if target.is_dir():
        raise BadInput(f"{target} is a folder; name a file to write.")
    if not target.parent.is_dir():
        raise BadInput(f"Cannot write {target}: there is no folder {target.parent}.")
    if target.is_file() and any(_is_input(target, source) for source in inputs):
        raise BadInput(f"{target} is an input and would be lost; write to another file.")
    if not os.access(target if target.exists() else target.parent, os.W_OK):
        raise BadInput(f"Cannot write {target}: permission denied.")
    return target


def write_file(path: FilePath, content: str | bytes, inputs: Iterable[FilePath] = ()) -> Path:
    """Write `content` (text as UTF-8), leaving any earlier file as it was if that fails."""
    target = check_output(path, inputs)
    data = content.encode() if isinstance(content, str) else content
    try:
        if target.exists() and not target.is_file():
            target.write_bytes(data)  # A pipe or device must be written to, not replaced.
        else:
            _replace(target.resolve(), data)
    except OSError as error:
        is_locked = os.name == "nt" and isinstance(error, PermissionError) and target.is_file()
        remedy = " If another program, such as Excel, has it open, close it." if is_locked else ""
        raise BadInput(f"Cannot write {target}: {error.strerror}.{remedy}") from error
    return target


def _replace(target: Path, data: bytes) -> None:
    draft = target.with_name(f".{os.urandom(8).hex()}.part")
    try:
        with open(draft, "xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    finally:
        draft.unlink(missing_ok=True)


def _is_input(target: Path, source: FilePath) -> bool:
    with contextlib.suppress(OSError):  # An input that is gone cannot be lost.
        if source == "-":
            return os.path.samestat(target.stat(), os.fstat(0))
        found = Path(source).expanduser()
        return any(
            map(target.samefile, found.rglob("*.[tT][xX][tT]") if found.is_dir() else [found])
        )
    return False
