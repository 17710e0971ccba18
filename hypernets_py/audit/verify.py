"""Check a result against R, live or saved."""

import contextlib
import itertools
import json
import os
from collections.abc import Iterable
from typing import Any

from ..analysis.calls import Call
from ..analysis.declaration import analysis_of
from ..analysis.settings import SETTINGS, other_settings, under
from ..errors import BadInput, HypernetsError, withheld
from ..runtime.checks import as_list, flag, number, whole
from .any_seed import Reruns, SeedCheck
from .audited_call import audited_call
from .compare import TOLERANCE, Tolerance
from .live import check_live
from .other_platform import explained_by_platform
from .provenance import file_hashes, provenance
from .release import release_notes
from .saved import Saved, compare_saved, read_saved
from .verify_result import Verification
from .verify_script import ScriptVerification, verify_script

Verdict = Verification | ScriptVerification | SeedCheck


def verify(
    function: Any,
    /,
    *values: Any,
    against: Any = None,
    against_name: str | None = None,
    ignore: str | Iterable[str] | None = None,
    tolerance: float = TOLERANCE,
    decimals: int | None = None,
    allow_relabelling: bool = False,
    any_seed: bool = False,
    timeout: float = 600,
    **arguments: Any,
) -> Verdict:
    """Check that an analysis of your data gives R's answer, and if not, find where they part.

    Your own ``Rscript`` repeats the analysis from your table on, and each stage is
    compared. It runs the real package if that is installed, and otherwise the plain R version
    in ``r_reference``. With `against`, no R is needed.

    Parameters
    ----------
    function : callable or path
        Any ported function. Or an R script, which is run with any `args`, or its recording:
        each of its calls to a ported function is then checked.
    *values, **arguments
        Its own arguments. A `seed` of None becomes 1, and an `RRandom` is not advanced.
        `collation` and `tokens` build the hypergraph or the counts anew in that way.
    against : path, table or result, optional
        A result saved from R, as .rds, .RData or CSV. Every part of it is compared. If it
        differs, rounding and R's other settings are tried, to see whether they explain it.
    against_name : str, optional
        The object to take from an .RData file, if more than one fits.
    ignore : str or sequence of str, optional
        Columns or parts of `against` to leave out. Any other that has no counterpart is an error.
    tolerance : float
        For numbers, as a share of their size. Eigenvalues and vectors get at least 2e-6 under
        sparse storage, where R's solver is iterative. Counts and labels must be equal.
    decimals : int, optional
        The decimals to which the figures in `against` were rounded, as in a printed table.
    allow_relabelling : bool
        Let the same clusters pass under other labels.
    any_seed : bool
        Test whether some seed could have given `against`, allowing for rounding and labels.
    timeout : float
        The seconds that live R may take.

    Returns
    -------
    Verification, ScriptVerification or SeedCheck
        True if they agree, or under `any_seed` are consistent.
        Print it, or call ``to_json`` or ``to_junit``.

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
    timeout = number("timeout", timeout, 0, ends="(]")
    ignored = [] if ignore is None else list(map(str, as_list(ignore)))
    allowed = Tolerance(
        number("tolerance", tolerance, 0, 1, "[)"),
        decimals=None if decimals is None else whole("decimals", decimals, 1, 15),
        allow_relabelling=flag("allow_relabelling", allow_relabelling),
    )
    if isinstance(function, str | os.PathLike):
        args = arguments.pop("args", ())
        if values or arguments or any_seed or against is not None or against_name or decimals:
            raise BadInput(
                "A script holds its own data, seeds and results. It takes only `args`, "
                "`tolerance`, `allow_relabelling`, `ignore` and `timeout`."
            )
        return verify_script(function, args, timeout, allowed, ignored)
    call, notes = audited_call(function, values, arguments)
    if flag("any_seed", any_seed) and against is None:
        raise BadInput("`any_seed` tests a saved result; add `against`.")
    if against is None and (against_name, decimals, ignore) != (None, None, None):
        raise BadInput(
            "`against_name`, `decimals` and `ignore` describe a saved result; add `against`."
        )
    analysis = analysis_of(call)
    allowed = allowed._replace(columns=analysis.columns_of(call))
    if any_seed:
        saved = read_saved(against, against_name, call, ignored)
        tested = Reruns(call, allowed).test(saved)
        tested.provenance["files"] |= file_hashes([against])
        return tested
    with withheld() as warned:
        if against is None:
            check = check_live(call, timeout, allowed)
        else:
            check = _saved(call, read_saved(against, against_name, call, ignored), allowed)
            check.provenance["files"] |= file_hashes([against])
        check.notes[:0] = notes
        check.notes.extend(dict.fromkeys(map(str, warned)))
        if not check.agrees and check.reproduced_by is None:
            check.causes[:0] = [f"A documented difference: {d}" for d in analysis.differences(call)]
            check.causes.extend(analysis.cautions_of(call))
    settings = {
        "tolerance": allowed.relative,
        "decimals": allowed.decimals,
        "allow_relabelling": allowed.allow_relabelling,
        "ignore": ignored,
    }
    check.provenance["calls"].append({"function": "verify", "settings": settings})
    return check


def assert_matches_r(function: Any, /, *values: Any, **arguments: Any) -> Verdict:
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
    if not check:
        raise AssertionError(repr(check))
    return check


def _saved(call: Call, saved: Saved, tolerance: Tolerance) -> Verification:
    checks, notes, decimals = compare_saved(call, saved, tolerance)
    causes, settings = [], None
    if not all(check.passes for check in checks):
        settings = _reproducing(call, saved, decimals, tolerance)
        causes = [_explanation(settings, other_settings(call))]
    if settings is not None or not causes:
        notes += release_notes(call, saved, tolerance, settings)
    name, notes = analysis_of(call).name, [*saved.notes, *notes]
    check = Verification(name, saved.title, checks, causes, settings, notes, provenance(call))
    return explained_by_platform(
        check, call, lambda other: compare_saved(other, saved, tolerance).checks
    )


def _reproducing(
    call: Call, saved: Saved, decimals: int | None, tolerance: Tolerance
) -> dict[str, Any] | None:
    """The fewest of the usual suspects under which the analysis gives the saved result."""
    suspects = other_settings(call).items()
    sets = (itertools.combinations(suspects, n) for n in range(len(suspects) + 1))
    roundings: list[dict[str, Any]] = [{}, {"decimals": decimals}] if decimals else [{}]
    for some in map(dict, itertools.chain.from_iterable(sets)):
        # An error shows that this is not how the saved result came about.
        with contextlib.suppress(HypernetsError), withheld():
            other = under(call, **some) if some else call
            for rounding in roundings:
                compared = compare_saved(other, saved, tolerance._replace(**rounding))
                if all(check.passes for check in compared.checks):
                    return some | rounding
    return None


def _explanation(settings: dict[str, Any] | None, suspects: dict[str, str]) -> str:
    if settings is not None:
        which = " and ".join(
            f"rounding to {value} decimals" if name == "decimals" else SETTINGS[name][value]
            for name, value in settings.items()
        )
        remedy = " and ".join(f"`{name}={json.dumps(value)}`" for name, value in settings.items())
        return f"The saved result is reproduced with {which}. To match it, use {remedy}."
    tried = "; ".join(SETTINGS[name][value] for name, value in suspects.items())
    tried += "; and these together" if len(suspects) > 1 else ""
    advice = "Check that R had the same data and arguments."
    return f"{advice} These were tried and do not reproduce it: {tried}." if tried else advice
