"""R's dates and times as pandas' own."""

import datetime
import os
import re
import time
import zoneinfo
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..errors import warn
from .r_nodes import Node

_DAY = 86_400
# Microseconds since 1970 fit in 64 bits for about 290,000 years.
_MAX_SECONDS = 9e12
_UTC = ("UTC", "GMT", "Etc/UTC", "Etc/GMT")
_FIXED_OFFSET = re.compile(r"(?:[A-Za-z]{3,}|<.+>)([+-]?)(\d\d?)(?::(\d\d))?")


def dates(days: NDArray[Any]) -> Any:
    """A ``Date``. R shows the day that a fraction falls in."""
    seconds = np.floor(days.astype(float)) * _DAY
    return _keep_infinite(_instants(seconds).as_unit("s"), days)


def times(seconds: NDArray[Any], node: Node) -> Any:
    """A ``POSIXct``, in its zone."""
    if (zone := _zone(node)) is None:
        return _keep_infinite(_instants(seconds.astype(float)), seconds)
    # Zones work only in the years 1 to 9999, by their own clock and by UTC.
    first = datetime.datetime(1, 1, 2, tzinfo=datetime.UTC).timestamp()
    last = min(datetime.datetime.max.replace(tzinfo=z).timestamp() for z in (zone, datetime.UTC))
    instants = _instants(np.where((first <= seconds) & (seconds < last), seconds, np.nan))
    return _keep_infinite(instants.tz_localize("UTC").tz_convert(zone), seconds)


def clock_times(fields: dict[str, Any], node: Node) -> Any:
    """A ``POSIXlt``: a list of seconds, minutes and so on, which may be short or out of range."""
    parts = [np.asarray(fields[n], float) for n in ("year", "mon", "mday", "hour", "min", "sec")]
    length = max(map(len, parts))
    year, month, day, hour, minute, second = (np.resize(part, length) for part in parts)
    months = 12 * (year - 70) + month
    first_days = np.nan_to_num(months).astype(np.int64).astype("M8[M]").astype("M8[D]")
    days = np.where(np.isnan(months), np.nan, first_days.astype(np.int64)) + day - 1
    clock = _instants(_DAY * days + 3600 * hour + 60 * minute + second)
    if (zone := _zone(node)) is not None:
        is_summer = np.resize(np.asarray(fields["isdst"], float), length) != 0
        clock = clock.tz_localize(zone, ambiguous=is_summer, nonexistent="shift_forward")
    return _keep_infinite(clock, np.where(np.isinf(second), second, np.nan))


def _instants(seconds: NDArray[np.float64]) -> pd.DatetimeIndex:
    fits = np.abs(seconds) < _MAX_SECONDS
    fraction, whole = np.modf(np.where(fits, seconds, 0))
    micro = whole.astype(np.int64) * 10**6 + np.rint(fraction * 1e6).astype(np.int64)
    return pd.DatetimeIndex(np.where(fits, micro.view("M8[us]"), np.datetime64("NaT", "us")))


def _keep_infinite(instants: pd.DatetimeIndex, numbers: NDArray[Any]) -> Any:
    """pandas has no infinite time, and R does not count one as missing, so it stays a number."""
    beyond = instants.isna() & ~np.isnan(numbers)
    if not beyond.any():
        return instants.to_numpy(copy=True) if instants.tz is None else instants.array
    warn(
        f"The date at position {beyond.argmax() + 1} is {numbers[beyond][0]:g}, which no timestamp "
        "can hold. Such dates stay numbers, in a column of objects."
    )
    return np.where(beyond, numbers.astype(object), instants.astype(object))


def _zone(node: Node) -> datetime.tzinfo | None:
    """The zone that R shows the time in, or None for UTC."""
    (name, *_) = node.attribute("tzone") or [""]
    if not (name := name or os.environ.get("TZ", "").lstrip(":")):
        # Without a name after the prefix, pandas takes this computer's zone.
        return pd.Timestamp(0, tz="dateutil/").tzinfo if time.timezone or time.daylight else None
    if name in _UTC:
        return None
    try:
        return zoneinfo.ZoneInfo(name)
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        if not (fixed := _FIXED_OFFSET.fullmatch(name)):
            warn(f"The time zone {name!r} is unknown here, so its times are given in UTC.")
            return None
    offset = datetime.timedelta(hours=int(fixed[2]), minutes=int(fixed[3] or 0))
    # POSIX counts westwards: "UTC+3" is three hours behind.
    return datetime.timezone(offset if fixed[1] == "-" else -offset)
