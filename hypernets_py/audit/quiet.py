"""Keep reruns from repeating the warnings and notes of the first run."""

import contextlib
import logging
import warnings
from collections.abc import Iterator

from ..errors import HypernetsWarning, log


@contextlib.contextmanager
def withheld() -> Iterator[list[HypernetsWarning]]:
    """Collect the package's warnings instead of giving them, and drop its notes."""

    def is_urgent(record: logging.LogRecord) -> bool:
        return record.levelno > logging.INFO

    collected: list[HypernetsWarning] = []
    log.addFilter(is_urgent)
    try:
        with warnings.catch_warnings(action="always", category=HypernetsWarning):
            warnings.showwarning = lambda said, *_, **__: collected.append(said)
            yield collected
    finally:
        log.removeFilter(is_urgent)
