"""Tables from R's writers come back with every row and cell."""

import pytest
from hypothesis import given

from tests.readers.written_tables import assert_read_back, tables


@pytest.mark.parametrize(
    "writer",
    [
        "write.csv(x, path, row.names = FALSE)",
        "write.csv(x, path)",
        "write.csv2(x, path, row.names = FALSE)",
        "write.table(x, path)",
        "write.table(x, path, sep = '\\t', row.names = FALSE)",
    ],
)
@given(table=tables())
def test_what_r_writes_comes_back(r, tmp_path, writer, table):
    path = tmp_path / "table.txt"
    r.run(
        "x <- as.data.frame(matrix(as.character(cells), ncol = length(columns), byrow = TRUE))\n"
        f"names(x) <- columns; {writer}",
        cells=table.values.ravel().tolist(),
        columns=list(table),
        path=str(path),
    )
    assert_read_back(path, table)
