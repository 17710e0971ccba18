"""Decide which columns of a table are its texts, ids and memberships."""

import re
from typing import Any

import pandas as pd

from ..errors import BadInput, log, warn
from ..ports.base.coerce import as_text
from ..ports.hypergraphs.group_columns import with_clean_names
from ..runtime.checks import listing
from .names import find_column, has_row_names, is_id_name
from .numeric import column_as_numbers
from .rows import empty_rows, without_rows

_SAMPLE_ROWS = 200
# The obvious text column has this many words in a cell, and this many times any other's.
_LEAST_WORDS, _LEAD = 2, 3
# The record ids of Scopus, Web of Science and PubMed.
_RECORD_IDS = ("EID", "UT", "UT (Unique WOS ID)", "PMID", "DOI")
# Thai, kana and Chinese characters, which have no spaces between words.
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff]{2}")
MEMBERSHIP_COLUMNS = ("actor", "group", "from_", "to")


def text_roles(
    table: pd.DataFrame, column: str | None = None, id: str | None = None
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The table, and the arguments ``column`` and ``id`` that fit it.

    Names match in any case. With no `id`, row names serve, unless they are only row numbers.
    """
    id = table.attrs.get("id") if id is None else id
    if id is not None:
        id = find_column(table, id, "id")
    column = _obvious_text(table, id) if column is None else find_column(table, column, "column")
    is_empty = empty_rows(table)
    if id is not None or has_row_names(table[~is_empty]):  # Otherwise they count, as in R.
        table = without_rows(table, is_empty)
        if id is None:
            log.info("Using the row names as ids.")
            id = "row.names"
            table = table.assign(**{id: as_text(table.index)})
    elif (hint := _possible_id(table[~is_empty])) is not None:
        log.info('Numbering the documents by row. To name them, give `id="%s"`.', hint)
    table = _bare_na_as_missing(table, column)
    return table.reset_index(drop=True), {"column": column} | ({} if id is None else {"id": id})


def text_candidates(table: pd.DataFrame) -> dict[Any, float]:
    """The columns that hold running text, wordiest first, with their mean number of words."""
    step = max(1, len(table) // _SAMPLE_ROWS)
    words = {}
    for name, column in table.iloc[::step].items():
        cells = [cell for cell in column.tolist() if isinstance(cell, str)]
        counts = [_count_words(cell[:5000]) for cell in cells]
        if counts and sum(counts) >= _LEAST_WORDS * len(counts):
            words[name] = sum(counts) / len(column)
    return dict(sorted(words.items(), key=lambda item: -item[1]))


def membership_roles(table: pd.DataFrame, **arguments: Any) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The table with clean names and numeric weights, and the arguments in its own spelling."""
    table = table.reset_index(drop=True)
    for role in (*MEMBERSHIP_COLUMNS, "weight"):
        if role not in arguments:
            continue
        name = arguments[role] = find_column(table, arguments[role], role)
        if role == "weight":
            table[name] = column_as_numbers(table[name])
        else:
            table = _bare_na_as_missing(table, name)
            if table[name].dtype == object:  # JSON, Parquet and R keep several in a list.
                table = table.explode(name, ignore_index=True)
    roles = {role: arguments[role] for role in MEMBERSHIP_COLUMNS if role in arguments}
    return with_clean_names(table, roles, arguments.get("separator")), arguments


def _bare_na_as_missing(table: pd.DataFrame, name: Any) -> pd.DataFrame:
    """readr writes a missing value as NA and quotes nothing, and R reads it back as missing."""
    if not table.attrs.get("bare_na") or not (is_na := table[name].isin(["NA"])).any():
        return table
    warn(
        f"NA is read as missing, as in R, in {is_na.sum():,} row(s) of column {name!r}. "
        "If it is a name, save the table in a format other than CSV."
    )
    table = table.copy()
    table[name] = table[name].mask(is_na)
    return table


def _possible_id(table: pd.DataFrame) -> Any:
    """The first column that is named like an id, and is filled and different in every row."""
    for name, column in table.items():
        if is_id_name(name) or name in _RECORD_IDS:
            ids = as_text(column)
            if all(ids) and len(set(ids)) == len(ids):
                return name
    return None


def _count_words(text: str) -> int:
    spaced = sum(any(map(str.isalpha, word)) for word in text.split())
    return max(spaced, len(_UNSPACED.findall(text)))


def _obvious_text(table: pd.DataFrame, id: Any) -> Any:
    others = table.drop(columns=[] if id is None else [id])
    words = text_candidates(others)
    names, means = list(words), [*words.values(), 0]
    if others.shape[1] == 1:
        names = list(others.columns)
    elif not names:
        raise BadInput(
            f"No column holds running text; the columns are {listing(table.columns, 12)}. "
            "Name the texts with `column`, or give `actor` and `group` for memberships."
        )
    elif means[0] < _LEAD * means[1]:
        described = ", ".join(f"{name!r} ({mean:.0f} words a row)" for name, mean in words.items())
        raise BadInput(f"Several columns hold text: {described}. Choose one with `column`.")
    log.info("Using column %r as the text.", names[0])
    return find_column(table, names[0], "column")
