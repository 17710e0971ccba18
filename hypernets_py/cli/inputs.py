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
        add = parser.add_argument_group("a table of numbers").add_argument
        add("--id", metavar="NAME", help="the column that names each row")
        add("--columns", type=names, metavar="A,B", help="use these, not every numeric column")
        added = {"id": "id", "columns": "columns"}
    elif source == "hypergraph":
        renamed = {name: f"build_{name}" for name in taken} | {"k": "neighbors"}
        for title, builder in zip(_TITLES, hypergraph_builders(), strict=True):
            leave_out = [first_argument(builder), *added.values()]
            added |= add_signature(parser.add_argument_group(title), builder, leave_out, renamed)
    group = parser.add_argument_group("reading FILE (rarely needed)")
    renamed = {name: f"file_{name}" for name in taken}
    return added | add_signature(group, read_table, ("source", "as_text"), renamed)
