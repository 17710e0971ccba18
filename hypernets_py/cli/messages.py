"""Notes, warnings and errors on standard error, in the command line's own terms."""

import argparse
import contextlib
import logging
import re
import sys
import warnings
from collections.abc import Callable, Iterator

from ..errors import HypernetsWarning, log

PROGRAM = "hypernets-py"

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Spell out control characters, which a terminal would obey."""
    return _CONTROL.sub(lambda match: repr(match[0])[1:-1], text)


class _Printer(logging.Handler):
    def __init__(self, parser: argparse.ArgumentParser) -> None:
        super().__init__()
        self.flags = set(re.findall(r"--[\w-]+", parser.format_help()))

    def emit(self, record: logging.LogRecord) -> None:
        self.say("note", record.getMessage())

    def say(self, kind: str, message: object) -> None:
        text = re.sub(r"`(\w+)(?:=\"?([^`\"]*)\"?)?`", self._as_option, str(message))
        print(f"{kind}:", "\n".join(map(printable, text.split("\n"))), file=sys.stderr)

    def _as_option(self, argument: re.Match[str]) -> str:
        """Turn `n_boot` into --n-boot, and `what="k"` into --what k."""
        name, value = argument[1].rstrip("_").replace("_", "-"), argument[2]
        flag = f"--no-{name}" if value == "False" else f"--{name}"
        if flag not in self.flags:
            return argument[0]
        return flag if value in (None, "True", "False") else f"{flag} {value}"


@contextlib.contextmanager
def messages_to_stderr(options: argparse.Namespace) -> Iterator[Callable[[str], None]]:
    """Show the package's notes and warnings. Yields a function that shows an error."""
    printer, level = _Printer(options.parser), log.level
    log.addHandler(printer)
    log.setLevel(logging.ERROR if "quiet" in options else logging.INFO)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", HypernetsWarning)
            warnings.showwarning = lambda message, *_, **__: printer.say("warning", message)
            yield lambda message: printer.say("error", message)
    finally:
        log.removeHandler(printer)
        log.setLevel(level)
