"""Check a result against R, live or saved."""

import itertools
import os
from typing import Any

from ..calls import Call
from ..checks import flag, number
from ..errors import HypernetsError, withheld
from . import chain
from .analyses import describe
from .analyses.base import Analysis
from .compare import TOLERANCE, Tolerance
from .provenance import file_hashes, provenance
from .verification import Verification

_SUSPECTS = {
    "C": "C collation, as under LC_COLLATE=C",
    "icu": "ICU's collation, as under an English locale",
    "Rounding": "the Rounding sampler of R before 3.6",
    "Rejection": "the Rejection sampler of R from 3.6 on",
}


def verify(
    function: Any,
    /,
    *values: Any,
    against: Any = None,
    against_name: str | None = None,
    tolerance: float = TOLERANCE,
    allow_relabelling: bool = False,
    timeout: float = 600,
    **arguments: Any,
) -> Verification:
    """Check that an analysis of your data gives R's answer, and if not, find where they part.

    Live R repeats the analysis from your table on, in a child process, and each stage is
    compared. It runs the real package if that is installed, and otherwise the plain R version
    in ``r_reference``. With `against`, no R is needed.

    Parameters
    ----------
    function : callable
        `hg_stability`, `hg_cluster`, `clusterboot`, `compute_inertia_ahc`, `inertia_table`,
        `corpus_clust` or `create_clusters`.
    *values, **arguments
        Its own arguments. A `seed` of None becomes 1, and an `RRandom` is not advanced.
    against : path, table or result, optional
        A result saved from R, as .rds, .RData or CSV. If it differs, the other collation and the
        other sampler are tried, to see whether they explain it.
    against_name : str, optional
        The object to take from an .RData file, if more than one fits.
    tolerance : float
        For numbers; relative above 1. Eigenvalues and vectors get at least 2e-6 under sparse
        storage, where R's solver is iterative. Counts and labels must be equal.
    allow_relabelling : bool
        Let the same clusters pass under other labels.
    timeout : float
        The seconds that live R may take.

    Returns
    -------
    Verification
        True if they agree. Print it, or call ``to_json`` or ``to_junit``.

    Raises
    ------
    RNotFound
        If R or its package is needed and missing; ``hypernets-py install-r`` fetches them.

    Examples
    --------
    >>> import hypernets_py as hn
    >>> check = verify(hn.compute_inertia_ahc, [0, 2, 10], max_clusters=3, against=[30.375, 27])
    >>> check.agrees, str(check.first_failure.difference)
    (False, 'In helda, at k 3, helda: Python has 28 and R has 27. 1 value differs, by up to 1.')
    """
    analysis = describe(function, values, arguments)
    allowed = Tolerance(number("tolerance", tolerance, 0, 1, "[)"), analysis.is_iterative)
    rules = allowed, flag("allow_relabelling", allow_relabelling)
    timeout = number("timeout", timeout, 0, ends="(]")
    with withheld() as warned:
        if against is None:
            given, analysis = analysis.call, analysis.for_r()
            check = _live(analysis, given, timeout, *rules)
        else:
            check = _saved(analysis, against, against_name, *rules)
        check.notes.extend(dict.fromkeys(map(str, warned)))
        if not check.agrees and check.reproduced_by is None:
            known = [f"A documented difference: {text}" for text in analysis.known_differences()]
            check.causes[:0] = known
            check.causes.extend(analysis.cautions())
    check.provenance["calls"].append(
        {"function": "verify", "settings": {"tolerance": tolerance, "allow_relabelling": rules[1]}}
    )
    return check


def assert_matches_r(function: Any, /, *values: Any, **arguments: Any) -> Verification:
    """Call `verify`, and raise ``AssertionError`` with its summary unless Python and R agree.

    For your own test suite. Without `against` it needs R, and a missing R is an error, never a
    pass.

    Examples
    --------
    >>> import hypernets_py as hn
    >>> points = [0, 2, 10]
    >>> _ = assert_matches_r(hn.compute_inertia_ahc, points, max_clusters=2, against=[30.375])
    """
    __tracebackhide__ = True  # pytest then points at the caller's line.
    check = verify(function, *values, **arguments)
    if not check.agrees:
        raise AssertionError(repr(check))
    return check


def _live(analysis: Analysis, given: Call, timeout: float, *rules: Any) -> Verification:
    from .live import witness
    from .r_process import RProcess

    with RProcess() as r:
        name, checks, cause, versions = witness(analysis, r, timeout, *rules)
    record = provenance(given)
    record["versions"] |= versions
    causes = [] if cause is None else [cause]
    return Verification(analysis.name, name, checks, causes, None, analysis.notes, record)


def _saved(analysis: Analysis, against: Any, name: str | None, *rules: Any) -> Verification:
    from .saved import compare_saved, read_saved

    saved = read_saved(against, name, analysis.saved_forms)
    checks, notes = compare_saved(analysis, saved, *rules)
    record = provenance(analysis.call)
    record["files"] |= file_hashes([against])
    title = os.fspath(against) if isinstance(against, str | os.PathLike) else "the saved result"
    causes, settings = [], None
    if not all(check.passes for check in checks):
        settings = _reproducing(analysis, saved, *rules)
        causes = [_explanation(settings, chain.other_settings(analysis.call))]
    notes = [*analysis.notes, *notes]
    return Verification(analysis.name, title, checks, causes, settings, notes, record)


def _reproducing(analysis: Analysis, saved: Any, *rules: Any) -> dict[str, str] | None:
    """The fewest of the usual suspects under which the analysis gives the saved result."""
    from .saved import compare_saved

    suspects = chain.other_settings(analysis.call).items()
    for some in (*itertools.combinations(suspects, 1), *itertools.combinations(suspects, 2)):
        try:
            with withheld():
                other = type(analysis)(chain.under(analysis.call, **dict(some)))
                checks = compare_saved(other, saved, *rules).checks
        except HypernetsError:  # Then it is not how the saved result came about.
            continue
        if all(check.passes for check in checks):
            return dict(some)
    return None


def _explanation(settings: dict[str, str] | None, suspects: dict[str, str]) -> str:
    if settings is not None:
        which = " and ".join(_SUSPECTS[value] for value in settings.values())
        remedy = " and ".join(f'`{name}="{value}"`' for name, value in settings.items())
        return f"The saved result is reproduced with {which}. To match it, use {remedy}."
    tried = "; ".join(_SUSPECTS[value] for value in suspects.values())
    tried += "; both" * (len(suspects) > 1)
    advice = "Check that R had the same data and arguments."
    return f"{advice} These were tried and do not reproduce it: {tried}." if tried else advice
