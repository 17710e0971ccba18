"""Cluster documents hierarchically and describe each cluster, as temis does.

The report gives each cluster's size, specific terms and typical documents, and crosses the clusters
with the file's other columns. --what picks one of its tables. A --format or an --out that cannot
hold the whole report gets the table of each document's cluster.
"""

import argparse
from typing import TYPE_CHECKING

from ..analysis.calls import Call
from ..errors import BadInput
from .inputs import add_texts, load_texts
from .options import InputFile, add_collation, add_n_jobs, add_output, given, number

if TYPE_CHECKING:
    import pandas as pd

    from ..ports.temis.description import ClusterDescription

EXAMPLES = (
    "abstracts.csv --column text --id doc --n-clusters 5",
    "abstracts.csv --stopwords --ca-dims 10 --what terms --format csv",
    "lettres/ --language fr --stopwords mots.txt --what meta --out clusters.xlsx",
)

_TABLES = ("clusters", "meta", "summary", "terms", "documents", "variables")
_WHY_ABSENT = {
    "terms": "`n_terms` is 0",
    "documents": "`n_docs` is 0",
    "variables": "the file has no column besides its texts and ids",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the analysis")
    add = group.add_argument
    add("--n-clusters", type=number, metavar="N", help="number of clusters")
    add("--what", choices=_TABLES, help="show only this table")
    add(
        "--sparsity",
        type=number,
        metavar="SHARE",
        help="drop terms absent from this share of texts",
    )
    add("--ca-dims", type=number, metavar="N", help="use this many axes of correspondence analysis")
    add("--n-docs", type=number, metavar="N", help="typical documents for each cluster")
    add("--n-terms", type=number, metavar="N", help="specific terms for each cluster")
    add("--p", type=number, help="highest probability of a specific term")
    add("--min-occ", type=number, metavar="N", help="least count of a specific term")
    add_n_jobs(group)
    texts = add_texts(parser)
    add = texts.add_argument
    add("--language", metavar="CODE", help="for stemming: en, fr, de, ...")
    add(
        "--stopwords",
        "--stop-words",
        type=InputFile,
        nargs="?",
        const=True,
        metavar="WORDS",
        help="drop the Snowball English list, a file of words, or a list such as en,said",
    )
    add("--no-lowercase", dest="lowercase", action="store_false", help="keep capitals")
    add("--keep-punctuation", dest="punctuation", action="store_false", help="split only at spaces")
    add("--keep-digits", dest="digits", action="store_false", help="keep numbers as terms")
    add("--no-stemming", dest="stemming", action="store_false", help="keep whole words")
    add_collation(texts)
    add_output(parser)


def prepare(options: argparse.Namespace) -> Call:
    from ..ports.temis.clusters import create_clusters
    from ..ports.temis.corpus import corpus_dtm
    from ..ports.temis.tree import corpus_clust

    table, roles = load_texts(options)
    for name in table.columns.difference(list(roles.values())):
        table[name] = _as_variable(table[name])
    reading = given(options, "language", "lowercase", "punctuation", "digits", "stemming")
    if "stopwords" in options:
        reading["stopwords"] = _stop_words(options.stopwords)
    counting = Call(corpus_dtm, table, roles | reading | given(options, "collation"))
    arguments = given(options, "sparsity", "ca_dims", "n_jobs")
    growing = Call(corpus_clust, counting.run(), arguments, counting)
    arguments = given(options, "n_clusters", "n_docs", "n_terms", "p", "min_occ")
    return Call(create_clusters, growing.run(), arguments, growing)


def tabulate(result: "ClusterDescription", call: Call, what: str = "clusters") -> "pd.DataFrame":
    if (table := getattr(result, what)) is None:
        raise BadInput(f"There is no table of {what}, because {_WHY_ABSENT[what]}.")
    return table.reset_index(allow_duplicates=True) if what == "meta" else table


def run(options: argparse.Namespace) -> int:
    from .output import check_destination, output_format, show_table, show_text

    check_destination(options)
    call = prepare(options)
    result = call.run()
    if "what" not in options and output_format(options) == "aligned":
        show_text(f"{result!r}\n", options)
    else:
        show_table(tabulate(result, call, **given(options, "what")), options)
    return 0


def _stop_words(spelled: str | bool) -> bool | list[str]:
    """As for the other commands, except that temis has its own English list."""
    from ..ports.temis.snowball import english_stop_words
    from ..readers.words import read_stop_words

    if isinstance(spelled, bool):
        return spelled
    first, _, others = spelled.partition(",")
    if first.strip().lower() in ("en", "english"):
        return sorted(english_stop_words()) + read_stop_words(f",{others}")
    return read_stop_words(spelled)


def _as_variable(column: "pd.Series") -> "pd.Series":
    """Read a column of text as R would: NA is missing, and 9 comes before 10."""
    import pandas as pd

    from ..ports.temis.variables import is_number

    if not pd.api.types.is_string_dtype(column.dropna()):
        return column
    column = column.mask(column.isin(["NA", ""]))
    levels = column.dropna().unique().tolist()
    if all(map(is_number, levels)):
        return column.astype(pd.CategoricalDtype(sorted(levels, key=float)))
    return column
