"""Make piped output the same on every platform: UTF-8, and ending quietly when its reader does."""

import errno
import io
import os
import sys
from typing import Any


class _Pipe(io.FileIO):
    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno == errno.EINVAL and os.name == "nt":  # Its word for a closed pipe.
                raise BrokenPipeError(errno.EPIPE, "The pipe was closed") from None
            raise


def prepare_streams() -> None:
    """Set up this process's standard output and error. ``PYTHONIOENCODING`` still has its say."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if not isinstance(stream, io.TextIOWrapper) or stream is not getattr(sys, f"__{name}__"):
            continue
        stream.reconfigure(errors="backslashreplace")
        if not stream.isatty():
            pipe = io.TextIOWrapper(
                io.BufferedWriter(_Pipe(stream.fileno(), "w", closefd=False)),
                encoding=stream.encoding if os.environ.get("PYTHONIOENCODING") else "utf-8",
                errors="backslashreplace",
                newline="\n",
                line_buffering=name == "stderr" or stream.write_through,
            )
            setattr(sys, name, pipe)
