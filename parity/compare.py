"""What "the same as R" means in these tests: equal labels and counts, and numbers to 1e-9."""

import numpy as np
import pandas as pd
from scipy import sparse

TOLERANCE = 1e-9
# Under sparse storage R's eigensolver is iterative, and stops at about 1e-6.
ITERATIVE_TOLERANCE = 2e-6
_SPECTRAL_COLUMNS = ("dim", "value", "gap", "eigengap", "pi")


def assert_same(got, want, where="", iterative=False, tolerance=TOLERANCE):
    """Compare a result with R's, which is a table, a dict of parts, an array or a scalar."""
    if isinstance(want, pd.DataFrame):
        assert [*got] == [*want], f"{where}: columns {[*got]}, R has {[*want]}"
    if isinstance(want, pd.DataFrame | dict):
        for name, part in want.items():
            ours = got[name]
            if name.startswith("dim") and np.dot(ours, part) < 0:  # An eigenvector has no sign.
                ours = -ours
            loose = iterative and name.rstrip("0123456789") in _SPECTRAL_COLUMNS
            allowed = ITERATIVE_TOLERANCE if loose else tolerance
            assert_same(ours, part, f"{where}/{name}", iterative, allowed)
    elif isinstance(want, list) and any(isinstance(item, list | dict) for item in want):
        rows = _plain(got) if isinstance(got, pd.DataFrame) or sparse.issparse(got) else got
        assert len(rows) == len(want), f"{where}: {len(rows)} rows, R has {len(want)}"
        for i, (ours, theirs) in enumerate(zip(rows, want, strict=True)):
            assert_same(ours, theirs, f"{where}[{i}]", iterative, tolerance)
    else:
        _assert_same_cells(_plain(got), _plain(want), where, tolerance)


def is_same(got, want, iterative=False):
    try:
        assert_same(got, want, iterative=iterative)
    except AssertionError:
        return False
    return True


def _plain(values):
    return np.array(values.toarray() if sparse.issparse(values) else values, dtype=object)


def _assert_same_cells(got, want, where, tolerance):
    assert got.shape == want.shape, f"{where}: shape {got.shape}, R has {want.shape}"
    for index in np.ndindex(want.shape):
        ours, theirs = got[index], want[index]
        assert _same_cell(ours, theirs, tolerance), f"{where}{[*index]}: {ours!r}, R has {theirs!r}"


def _same_cell(ours, theirs, tolerance):
    if isinstance(theirs, str):
        if theirs not in ("Inf", "-Inf", "NaN") or isinstance(ours, str):
            return not pd.isna(ours) and str(ours) == theirs
        theirs = float(theirs)  # JSON has no way to write these numbers.
    if pd.isna(ours) or pd.isna(theirs):
        return pd.isna(ours) and pd.isna(theirs)
    if isinstance(ours, str) or np.isinf(theirs):
        return ours == theirs
    return abs(float(ours) - theirs) <= tolerance * max(1, abs(theirs))
