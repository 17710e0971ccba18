"""Set each table of R's beside the one of ours that it stands for."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..analysis.tables import BARE, NAME, PLACE, Columns, Tables, field_of, matches
from ..ports.base.coerce import as_text

# What R calls the columns of a vector or matrix that it writes to a file.
_UNNAMED = re.compile(r"x|[VX]?\d+")


class Pair(NamedTuple):
    """Our table, cut to the columns that R's has; and R's, with our keys and names."""

    name: str
    ours: pd.DataFrame
    theirs: pd.DataFrame

    @property
    def left_over(self) -> list[str]:
        """R's columns that have no counterpart, unless they only count the rows."""
        counting = np.arange(1, len(self.theirs) + 1).tolist()
        spare = self.theirs.columns.difference([*self.ours.index.names, *self.ours], sort=False)
        return [str(name) for name in spare if self.theirs[name].tolist() != counting]


def plain_name(name: object) -> str:
    """A name without what R, a spreadsheet or a typist may change: case and punctuation."""
    # R puts an X before a name that starts with a sign.
    return re.sub(r"^X(?=\.)|[^\w$\[]|_", "", str(name)).casefold()


def paired(name: str, ours: pd.DataFrame, table: pd.DataFrame) -> Pair:
    """Line up two tables' columns and keys."""
    keys = {plain_name(key) for key in ours.index.names} - {PLACE, NAME}
    spare_keys = keys - set(map(plain_name, table.columns))
    theirs = table.reset_index([key for key in table.index.names if plain_name(key) in spare_keys])
    if is_bare(table) and ours.shape[1] == 1 < table.shape[1]:
        theirs = pd.DataFrame({ours.columns[0]: table.to_numpy().ravel()})
    elif (is_bare(table) or is_bare(ours)) and table.shape[1] == ours.shape[1]:
        theirs = theirs.rename(columns=dict(zip(table.columns, ours.columns, strict=True)))
    else:
        theirs = theirs.rename(columns=_our_names([*ours.index.names, *ours], theirs.columns))
    # A matrix is compared whole, so a column on one side only is a difference.
    shared = set(map(field_of, ours)) & set(map(field_of, theirs))
    columns = [c for c in dict.fromkeys([*ours, *theirs]) if field_of(c) in shared]
    ours = ours.reindex(columns=columns)

    absent = [key for key in ours.index.names if key not in theirs.columns]
    if absent and _holds_ids(ours.index.get_level_values(absent[-1])):
        theirs = _with_ids(theirs, ours, absent[-1])
        absent = [key for key in absent if key not in theirs.columns]
    # Without keys, rows are taken in order. Those beyond ours then get no key, and match nothing.
    in_order = ours.index.to_frame(index=False)[absent].reindex(range(len(theirs)))
    return Pair(name, ours, pd.concat([in_order, theirs.reset_index(drop=True)], axis=1))


def by_name(path: str, table: pd.DataFrame, forms: Tables) -> Pair | None:
    """A saved table beside the one of `forms` that its own name, or its columns', point to."""
    steps = plain_name(path).split("$")
    likest = sorted(forms, key=lambda name: (-_shared_end(name, steps), len(name)))
    named = [name for name in likest if _shared_end(name, steps)][:1]
    if not is_bare(table):
        pairs = [paired(name, forms[name], table) for name in dict.fromkeys([*named, *forms])]
        fitting = [pair for pair in pairs if pair.ours.shape[1]]
        return max(fitting, key=lambda pair: _likeness(pair, table, named), default=None)
    if named and (is_bare(forms[named[0]]) or forms[named[0]].shape[1] in (1, table.shape[1])):
        return paired(named[0], forms[named[0]], table)
    own = [(name, ours) for name, field, ours in _fields(forms) if plain_name(field) == steps[-1]]
    own.sort(key=lambda one: one[1].size != table.size)
    return paired(*own[0], table) if own else None


def by_size(table: pd.DataFrame, forms: Tables, columns: Columns) -> list[Pair]:
    """Bare numbers beside each finding that has as many."""
    return [
        paired(name, ours, table)
        for name, _, ours in _fields(forms)
        if is_bare(table) and ours.size == table.size and tells(ours, columns)
    ]


def _fields(forms: Tables) -> Iterator[tuple[str, str, pd.DataFrame]]:
    """Each column or matrix of each table, with the names of both."""
    for name, ours in forms.items():
        fields = pd.Index(map(field_of, ours))
        for field in fields.unique():
            yield name, field, ours.loc[:, fields == field]


def tells(ours: pd.DataFrame, columns: Columns) -> bool:
    """Whether a table holds a finding. To agree on a count of runs alone proves nothing."""
    return any(not matches(columns.incidental, name) for name in ours)


def is_bare(table: pd.DataFrame) -> bool:
    """Whether a table is a vector or a matrix whose columns have no names of their own."""
    return table.attrs.get(BARE, False) or all(_UNNAMED.fullmatch(str(c)) for c in table.columns)


def _our_names(ours: Sequence[object], theirs: pd.Index) -> dict[object, object]:
    """Our name for each of their columns that has one, the likest names being paired first."""
    names: dict[object, object] = {}
    for spelled in (str, lambda name: re.sub(r"\W", ".", str(name)).casefold(), plain_name):
        taken = set(names.values())
        free = {spelled(name): name for name in ours if name not in taken}
        names |= {c: free.pop(spelled(c)) for c in theirs if c not in names and spelled(c) in free}
    return names


def _shared_end(path: str, steps: list[str]) -> int:
    own = plain_name(path).split("$")
    return max(n for n in range(len(own) + 1) if n == 0 or own[-n:] == steps[-n:])


def _likeness(pair: Pair, table: pd.DataFrame, named: list[str]) -> tuple[int, ...]:
    given = set(map(plain_name, [*table.index.names, *table.columns]))
    n_absent = sum(plain_name(key) not in given for key in pair.ours.index.names)
    return -len(pair.left_over), pair.name in named, len(pair.ours) == len(table), -n_absent


def _holds_ids(key: pd.Index) -> bool:
    return key.name == NAME or key.dtype.kind not in "biuf"


def _with_ids(table: pd.DataFrame, ours: pd.DataFrame, key: str) -> pd.DataFrame:
    """`table` with the column `key`, from a column that holds our ids or else its row names."""
    ids = pd.Index(as_text(ours.index.get_level_values(key)))
    for name in table.columns.difference([*ours.index.names, *ours], sort=False):
        if ids.isin(as_text(table[name])).mean() > 0.5:
            return table.rename(columns={name: key})
    names = as_text(table.index)
    is_numbered = names in (as_text(range(start, start + len(table))) for start in (0, 1))
    # The row numbers of a filtered table are not ids, but any other names are.
    are_ids = ids.isin(names).any() or not all(str(name).isdigit() for name in names)
    return table.assign(**{key: names}) if are_ids and not is_numbered else table
