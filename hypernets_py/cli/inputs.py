"""FILE, and the options that say how it is read."""

import argparse
from collections.abc import Collection

from ..analysis.declaration import Source
from ..readers.analysis_input import hypergraph_builders
from ..readers.table import read_table
from .options import InputFile, names
from .signature import add_signature, first_argument

_TITLES = ("a table of texts", "or a table of memberships")


def add_input(
    parser: argparse.ArgumentParser, source: Source, taken: Collection[str] = ()
) -> dict[str, str]:
    """Add FILE and its options, and return the argument that each destination stands for.

    An option whose name is `taken` by the analysis gets ``build-`` or ``file-`` in front.
    """
    parser.add_argument(
        "file",
        type=InputFile,
        metavar="FILE",
        help="a table (CSV, Excel, .rds and more), a folder of .txt files, or - for standard input",
    )
    added = {}
    if source == "numbers":
        group = parser.add_argument_group("a table of numbers")
        added = _add_columns(group) | {"transpose": "transpose"}
        group.add_argument("--transpose", action="store_true", help="swap its rows and columns")
    elif source == "hypergraph":
        renamed = {name: f"build_{name}" for name in taken} | {"k": "neighbors"}
        for title, builder in zip(_TITLES, hypergraph_builders(), strict=True):
            leave_out = [first_argument(builder), *added.values()]
            added |= add_signature(parser.add_argument_group(title), builder, leave_out, renamed)
    group = parser.add_argument_group("reading FILE (rarely needed)")
    renamed = {name: f"file_{name}" for name in taken}
    return added | add_signature(group, read_table, ("source", "as_text"), renamed)


def add_gower(parser: argparse.ArgumentParser, is_taken: bool) -> dict[str, str]:
    """Offer ``--metric gower``. If that option `is_taken`, it only gains a value."""
    group = parser.add_argument_group(
        "a table of mixed types",
        "--metric gower takes Gower's distances of all the columns, categories included.",
    )
    if is_taken:
        return {}
    group.add_argument("--metric", metavar="gower")
    return {"metric": "metric"}


def add_measured(parser: argparse.ArgumentParser, argument: str) -> dict[str, str]:
    """Add the options of the table whose distances an `argument` stands for."""
    group = parser.add_argument_group(f"the table of --{argument}")
    group.add_argument(
        "--metric", metavar="{euclidean,manhattan,gower}", help="(default: euclidean)"
    )
    return {"metric": "metric"} | _add_columns(group)


def _add_columns(group: argparse._ArgumentGroup) -> dict[str, str]:
    add = group.add_argument
    add("--id", metavar="NAME", help="the column that names each row")
    add("--columns", type=names, metavar="A,B", help="use these, not every numeric column")
    return {"id": "id", "columns": "columns"}
