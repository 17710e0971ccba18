"""Generated tables with awkward cells, and the check that a reader gave one back."""

import pandas as pd
from hypothesis import strategies as st

import hypernets_py as hn

_PIECES = ["tin", "ore rye", "#", "# a", '"', '5"', ",", ", ", ";", "|", "\t", "\n", "'s", "null"]
_PIECES += ["é", "Цены", "苹果", "स्कूल", "شكرا", "1,2", "\\n"]
_TEXTS = st.lists(st.sampled_from(_PIECES), min_size=1, max_size=4).map("".join).map(str.strip)
_CELLS = st.none() | _TEXTS.filter(bool)


@st.composite
def tables(draw):
    names = draw(st.sampled_from([["text"], ["text", "label"], ["who", "my answer", "label"]]))
    row = st.lists(_CELLS, min_size=len(names), max_size=len(names))
    rows = draw(st.lists(row | st.just([None] * len(names)), min_size=1, max_size=8))
    return pd.DataFrame(rows, columns=names, dtype=object)


def assert_read_back(source, table):
    """Every row and cell comes back, or the refusal names the argument that settles a doubt."""
    try:
        found = hn.read_table(source, as_text=True)
    except hn.BadInput as error:
        assert "`skip" in str(error) or "`delimiter" in str(error) or "`header" in str(error)
        return
    assert list(found) == list(table)
    assert found.fillna("").values.tolist() == table.fillna("").values.tolist()
