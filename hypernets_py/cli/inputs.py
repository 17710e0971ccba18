"""The options that name an input, and the data that they lead to."""

import argparse
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ..analysis.calls import Call
from .options import InputFile, add_collation, given, names, number

if TYPE_CHECKING:
    import pandas as pd

_READING = ("sheet", "name", "encoding", "delimiter", "decimal", "skip", "header")
_TEXT = (
    *("column", "id", "construction", "nodes", "stop_words", "min_count", "max_words"),
    *("coverage", "min_chars", "lowercase", "window", "window_mode", "neighbors", "embeddings"),
)
_MEMBERSHIP = ("actor", "group", "separator", "from_", "to")
_BUILDING = (*_TEXT, *_MEMBERSHIP, "weight", "collation")


def add_file(parser: argparse.ArgumentParser) -> None:
    """FILE, and the options that settle what is ambiguous in it."""
    parser.add_argument(
        "file",
        type=InputFile,
        metavar="FILE",
        help="CSV, TSV, Excel, Parquet, JSON Lines, .rds, .RData, a folder of .txt files, "
        "or - for standard input",
    )
    add = parser.add_argument_group("reading FILE (rarely needed)").add_argument
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--name", help="the object in an .RData file")
    add("--encoding", metavar="NAME", help="such as cp1250 or shift_jis")
    add("--delimiter", metavar="CHAR", help="what stands between cells; tab for a tab")
    add("--decimal", metavar="CHAR", help="the decimal mark: a point or a comma")
    add("--skip", type=number, metavar="N", help="lines above the header")
    add("--header", action=argparse.BooleanOptionalAction, help="whether the first row is names")


def add_texts(parser: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    """FILE, ``--column`` and ``--id``, for `load_texts`. Returns their group."""
    add_file(parser)
    group = parser.add_argument_group("a table of texts")
    group.add_argument("--column", metavar="NAME", help="the texts, if that is not obvious")
    group.add_argument("--id", metavar="NAME", help="the column that names each document")
    return group


def add_hypergraph(parser: argparse.ArgumentParser) -> None:
    """FILE as texts or memberships, with the constructors' arguments, for `hypergraph_call`."""
    texts = add_texts(parser)
    add = texts.add_argument
    add("--stop-words", type=InputFile, metavar="WORDS", help="en, a file of words, or a,b,c")
    add("--min-count", type=number, metavar="N", help="drop words that occur less often")
    add("--max-words", type=number, metavar="N", help="keep only the most frequent words")
    add("--coverage", type=number, metavar="SHARE", help="keep the words that cover this share")
    add("--min-chars", type=number, metavar="N", help="drop shorter words")
    add("--no-lowercase", dest="lowercase", action="store_false", help="keep capitals")
    add("--weight", help="n or tfidf; for memberships, a column of weights")
    add("--nodes", choices=("doc", "word"), help="what is clustered")
    add("--construction", choices=("bag", "window", "sentence", "knn"), help="the hyperedges")
    add("--window", type=number, metavar="N", help="words in a window")
    add("--window-mode", choices=("sliding", "tumbling"), help="whether windows overlap")
    add("--embeddings", type=InputFile, metavar="FILE", help="for knn: a row for each id")
    add("--neighbors", type=number, metavar="N", help="for knn: text_hypergraph's k")
    add_collation(texts)
    add = parser.add_argument_group("or a table of memberships").add_argument
    add("--actor", metavar="NAME", help="the column of members, which are clustered")
    add("--group", metavar="NAME", help="the column of what they belong to")
    add("--separator", metavar="TEXT", help="split each --actor cell at this")
    add("--from", dest="from_", metavar="NAME", help="with --to, the columns of an edge list")
    add("--to", metavar="NAME", help="see --from")


def add_numbers(parser: argparse.ArgumentParser) -> None:
    """FILE, ``--id`` and ``--columns``, for `load_numbers`."""
    add_file(parser)
    add = parser.add_argument_group("a table of numbers").add_argument
    add("--id", metavar="NAME", help="the column that names each row")
    add("--columns", type=names, metavar="A,B", help="use these, not every numeric column")


def load_texts(options: argparse.Namespace) -> tuple["pd.DataFrame", dict[str, Any]]:
    """The table, and the arguments ``column`` and, if there is one, ``id`` that fit it."""
    from ..readers.roles import text_roles

    return text_roles(_load_as_text(options), **given(options, "column", "id"))


def load_numbers(options: argparse.Namespace) -> Any:
    """The numeric columns, indexed by any row names; or the `Dist` that an R file holds."""
    from ..readers.numeric import read_numbers

    return read_numbers(options.file, **given(options, "id", "columns", *_READING))


def hypergraph_call(
    function: Callable[..., Any], options: argparse.Namespace, arguments: dict[str, Any]
) -> Call:
    """The call of `function` on the hypergraph of FILE, without its strays."""
    from ..readers.connected import connected_hypergraph, require_distinct, with_files_read
    from ..runtime.checks import as_list

    building = with_files_read(given(options, *_BUILDING))
    hg, set_aside = connected_hypergraph(_load_as_text(options), **building)
    require_distinct(hg, max(as_list(arguments["k"])))
    return Call(function, hg, arguments, hg.recipe, set_aside)


def hypergraph_arguments(options: argparse.Namespace) -> dict[str, Any]:
    """The options of `add_hypergraph` that were given, but for FILE."""
    return given(options, *_READING, *_BUILDING)


def _load_as_text(options: argparse.Namespace) -> "pd.DataFrame":
    from ..readers.table import read_table

    return read_table(options.file, as_text=True, **given(options, *_READING))
