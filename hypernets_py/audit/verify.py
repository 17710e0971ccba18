"""Check a result against R, live or saved."""

import contextlib
import itertools
import json
import os
from typing import Any

from ..analysis.calls import Call
from ..errors import BadInput, HypernetsError, withheld
from ..runtime.checks import flag, number, whole
from . import chain
from .analyses import describe
from .analyses.base import Analysis
from .compare import TOLERANCE, Tolerance
from .provenance import file_hashes, provenance
from .verification import Verification

_SUSPECTS = {
    "C": "C collation (as under LC_COLLATE=C)",
    "icu": "ICU's collation (as under an English locale)",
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
    decimals: int | None = None,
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
        `collation` builds the hypergraph or the counts anew in that order.
    against : path, table or result, optional
        A result saved from R, as .rds, .RData or CSV. If it differs, rounding, the other
        collation and the other sampler are tried, to see whether they explain it.
    against_name : str, optional
        The object to take from an .RData file, if more than one fits.
    tolerance : float
        For numbers, as a share of their size. Eigenvalues and vectors get at least 2e-6 under
        sparse storage, where R's solver is iterative. Counts and labels must be equal.
    decimals : int, optional
        The decimals to which the figures in `against` were rounded, as in a printed table.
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
    if against is None and (against_name is not None or decimals is not None):
        raise BadInput("`against_name` and `decimals` describe a saved result; add `against`.")
    allowed = Tolerance(
        number("tolerance", tolerance, 0, 1, "[)"),
        analysis.is_iterative,
        None if decimals is None else whole("decimals", decimals, 1, 15),
        flag("allow_relabelling", allow_relabelling),
    )
    timeout = number("timeout", timeout, 0, ends="(]")
    with withheld() as warned:
        if against is None:
            given, analysis = analysis.call, analysis.for_r()
            check = _live(analysis, given, timeout, allowed)
        else:
            check = _saved(analysis, against, against_name, allowed)
        check.notes.extend(dict.fromkeys(map(str, warned)))
        if not check.agrees and check.reproduced_by is None:
            known = [f"A documented difference: {text}" for text in analysis.known_differences()]
            check.causes[:0] = known
            check.causes.extend(analysis.cautions())
    settings = {
        "tolerance": allowed.relative,
        "decimals": allowed.decimals,
        "allow_relabelling": allowed.allow_relabelling,
    }
    check.provenance["calls"].append({"function": "verify", "settings": settings})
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


def _live(analysis: Analysis, given: Call, timeout: float, tolerance: Tolerance) -> Verification:
    from ..r.process import RProcess
    from .live import witness

    with RProcess() as r:
        name, checks, cause, versions = witness(analysis, r, timeout, tolerance)
    record = provenance(given)
    record["versions"] |= versions
    causes = [] if cause is None else [cause]
    return Verification(analysis.name, name, checks, causes, None, analysis.notes, record)


def _saved(
    analysis: Analysis, against: Any, name: str | None, tolerance: Tolerance
) -> Verification:
    from .saved import compare_saved, read_saved

    saved = read_saved(against, name, analysis.saved_forms)
    checks, notes, decimals = compare_saved(analysis, saved, tolerance)
    record = provenance(analysis.call)
    record["files"] |= file_hashes([against])
    title = os.fspath(against) if isinstance(against, str | os.PathLike) else "the saved result"
    causes, settings = [], None
    if not all(check.passes for check in checks):
        settings = _reproducing(analysis, saved, decimals, tolerance)
        causes = [_explanation(settings, chain.other_settings(analysis.call))]
    notes = [*analysis.notes, *notes]
    return Verification(analysis.name, title, checks, causes, settings, notes, record)


def _reproducing(
    analysis: Analysis, saved: Any, decimals: int | None, tolerance: Tolerance
) -> dict[str, Any] | None:
    """The fewest of the usual suspects under which the analysis gives the saved result."""
    from .saved import compare_saved

    suspects = chain.other_settings(analysis.call).items()
    roundings: list[dict[str, Any]] = [{}, {"decimals": decimals}] if decimals else [{}]
    for some in (dict(s) for n in range(3) for s in itertools.combinations(suspects, n)):
        # An error shows that this is not how the saved result came about.
        with contextlib.suppress(HypernetsError), withheld():
            other = type(analysis)(chain.under(analysis.call, **some)) if some else analysis
            for rounding in roundings:
                compared = compare_saved(other, saved, tolerance._replace(**rounding))
                if all(check.passes for check in compared.checks):
                    return some | rounding
    return None


def _explanation(settings: dict[str, Any] | None, suspects: dict[str, str]) -> str:
    if settings is not None:
        which = " and ".join(
            f"rounding to {value} decimals" if name == "decimals" else _SUSPECTS[value]
            for name, value in settings.items()
        )
        remedy = " and ".join(f"`{name}={json.dumps(value)}`" for name, value in settings.items())
        return f"The saved result is reproduced with {which}. To match it, use {remedy}."
    tried = "; ".join(_SUSPECTS[value] for value in suspects.values())
    tried += "; both" * (len(suspects) > 1)
    advice = "Check that R had the same data and arguments."
    return f"{advice} These were tried and do not reproduce it: {tried}." if tried else advice
