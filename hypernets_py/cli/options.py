"""Options that several commands share, and how their values are spelled."""

import argparse
import math
import re
from typing import Any

FORMATS = ("aligned", "csv", "tsv", "json")
_LONGEST_RANGE = 100_000


class InputFile(str):
    """The `type` of any option that names a file to read. No command writes over one."""


def input_files(options: argparse.Namespace) -> list[str]:
    """Every file that the command reads."""
    values = [value for value in vars(options).values() if isinstance(value, InputFile)]
    return [*values, *names(",".join(values))]  # Stop words may be a list of files.


def given(options: argparse.Namespace, *names: str) -> dict[str, Any]:
    """Those of the named options that the user gave, as keyword arguments."""
    return {name: getattr(options, name) for name in names if name in options}


def number(text: str) -> int | float:
    """A number, or ``Inf``. Whether it is whole and in range is for the function to say."""
    try:
        value = float(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number") from None
    return int(value) if math.isfinite(value) and value.is_integer() else value


def numbers(text: str) -> list[int | float]:
    """Numbers as R spells them: ``2:8``, ``2,4,6`` or ``2:4,10``."""
    values: list[int | float] = []
    for part in text.split(","):
        if ends := re.fullmatch(r"\s*(\d+):(\d+)\s*", part):
            first, last = map(int, ends.groups())
            if abs(last - first) >= _LONGEST_RANGE:
                raise argparse.ArgumentTypeError(f"{part} has over {_LONGEST_RANGE:,} values")
            step = 1 if first <= last else -1
            values.extend(range(first, last + step, step))
        else:
            try:
                values.append(number(part))
            except argparse.ArgumentTypeError as error:
                raise argparse.ArgumentTypeError(f"{error}; write 2:8 or 2,4,6") from None
    return values


def names(text: str) -> list[str]:
    """Names between commas."""
    return [name.strip() for name in text.split(",") if name.strip()]


def add_scheduler(parser: argparse._ActionsContainer) -> None:
    """``--scheduler``, for `scheduler_of`."""
    parser.add_argument("--scheduler", metavar="ADDRESS", help="resample on this Dask cluster")


def add_output(parser: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    """``--format``, ``--out`` and ``--quiet``, for `output.show_table`. Returns their group."""
    group = parser.add_argument_group("output")
    group.add_argument("--format", choices=FORMATS, help="all but aligned keep every digit")
    group.add_argument(
        "--out", metavar="FILE", help="write a .csv, .tsv, .json, .xlsx, .txt or .html file"
    )
    group.add_argument("--quiet", action="store_true", help="show no notes, only warnings")
    return group
