"""Run the resampling on a Dask cluster."""

import argparse
import contextlib
from collections.abc import Iterator

from ..errors import BadInput

_CONNECT_SECONDS = 10


@contextlib.contextmanager
def scheduler_of(options: argparse.Namespace) -> Iterator[None]:
    """Make the cluster at ``--scheduler``, if one is given, joblib's active backend."""
    if "scheduler" not in options:
        yield
        return
    import joblib

    try:
        from distributed import Client
    except ImportError:
        raise BadInput("`scheduler` needs Dask: pip install 'hypernets-py[dask]'.") from None
    try:
        client = Client(options.scheduler, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise BadInput(f"No Dask scheduler answers at {options.scheduler}: {error}") from error
    with client, joblib.parallel_config(backend="dask"):
        yield
