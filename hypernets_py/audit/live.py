"""Compare an analysis with what R computes, stage by stage."""

import time
from collections.abc import Sequence
from typing import Any

import pandas as pd

from ..analysis.calls import Call
from ..analysis.declaration import analysis_of, result_stage
from ..analysis.settings import setting_of
from ..analysis.tables import WHOLE, Stage, matches
from ..r.code import nearest_in_r
from ..r.releases import as_installed, order_cause
from ..r.rscript import RTimeout
from ..r.stages import compute_in_r
from ..runtime.checks import listing
from .compare import Difference, Tolerance, compare, n_values
from .other_platform import distances_in_r, explained_by_platform
from .pairing import paired, plain_name
from .provenance import provenance
from .saved import their_tables
from .verify_result import FAILED_IN_R, NOT_REACHED, StageCheck, Verification, judged


def check_live(given: Call, timeout: float, tolerance: Tolerance) -> Verification:
    """Have R repeat a call from the user's table on. It has `timeout` seconds in all."""
    call, notes = nearest_in_r(given)
    analysis, stages = analysis_of(call), _stages(call)
    # R sorts as its own release does, but it is always the user's result that is checked.
    if (in_r := as_installed(given)) is given:
        in_r, stages_in_r = call, stages
    else:
        in_r = nearest_in_r(in_r)[0]
        stages_in_r = _stages(in_r)
    deadline = time.monotonic() + timeout
    computed = compute_in_r(in_r, stages_in_r, timeout)
    checks, more_notes = _checked(stages, computed.stages, tolerance)
    notes += more_notes
    causes = [stages[place].cause for place, check in enumerate(checks) if not check.passes][:1]
    settings = None
    if causes and in_r is not call and len(checks) == len(stages):
        if all(check.passes for check in _checked(stages_in_r, computed.stages, tolerance)[0]):
            causes, settings = [], {"collation": setting_of(in_r, "collation")}
        causes.insert(0, order_cause(in_r))
    if len(checks) < len(stages):
        name = stages[len(checks)].name
        if computed.error:
            checks.append(StageCheck(name, FAILED_IN_R, error=computed.error))
        elif not causes:
            raise RTimeout(
                f"R was stopped after {timeout:g} s, at the stage {name!r}; no earlier stage "
                "differs. Raise `timeout`, or ask for fewer runs."
            )
    checks += [StageCheck(stage.name, NOT_REACHED) for stage in stages[len(checks) :]]
    record = provenance(given)
    record["versions"] |= computed.versions
    found = Verification(analysis.name, computed.witness, checks, causes, settings, notes, record)
    if len(computed.stages) < len(stages):
        return found
    return explained_by_platform(
        found,
        call,
        recheck=lambda other: _checked(_stages(other), computed.stages, tolerance)[0],
        r_platform=computed.versions["R's platform"],
        r_distances=lambda: distances_in_r(in_r, max(0.0, deadline - time.monotonic())),
    )


def _stages(call: Call) -> list[Stage]:
    analysis = analysis_of(call)
    return list(analysis.stages(call)) if analysis.stages else [result_stage(call)]


def _checked(
    stages: Sequence[Stage], computed: Sequence[dict[str, Any]], tolerance: Tolerance
) -> tuple[list[StageCheck], list[str]]:
    """The check of each stage that R finished, and notes on them."""
    checks, notes = [], []
    for stage, theirs in zip(stages, computed, strict=False):
        notes += [stage.note] if stage.note else []
        if stage.r is not None:
            checks.append(_check_tables(stage, theirs, tolerance))
            continue
        check, unplaced = check_result(stage, theirs[WHOLE], tolerance)
        checks.append(check)
        notes += [f"R's result also has {listing(unplaced, 10)}."] if unplaced else []
    return checks, notes


def check_result(
    stage: Stage, result: Any, tolerance: Tolerance, ignored: Sequence[str] = ()
) -> tuple[StageCheck, list[str]]:
    """Compare a `result_stage` with R's whole result. Also returns what only R's has."""
    columns = tolerance.columns
    theirs = {plain_name(k): (k, t) for k, t in their_tables(result, columns, ignored).items()}
    differences: list[Difference | None] = []
    n_compared, unplaced = 0, []
    for path, ours in stage.ours.items():
        may_lack = matches(columns.unshared, *path.split("$"))
        if plain_name(path) not in theirs:
            if not may_lack and set(ignored).isdisjoint([path, *path.split("$")]):
                differences.append(Difference("rows", path, "every row", "rows", None, len(ours)))
            continue
        pair = paired(path, ours, theirs.pop(plain_name(path))[1])
        wanted = [
            name for name in ours if name not in ignored and not matches(columns.unshared, name)
        ]
        ours = ours.reindex(columns=list(dict.fromkeys([*pair.ours, *wanted])))
        differences.append(compare(path, ours, pair.theirs, tolerance, stage.ordered))
        n_compared += n_values(ours)
        unplaced += [name for name in pair.left_over if not matches(columns.unshared, name)]
    unplaced += [k for k, _ in theirs.values() if not matches(columns.unshared, *k.split("$"))]
    return judged(stage.name, n_compared, differences, tolerance), unplaced


def _check_tables(
    stage: Stage, theirs: dict[str, pd.DataFrame], tolerance: Tolerance
) -> StageCheck:
    differences = [
        compare(name, table, theirs[name].reset_index(drop=True), tolerance, stage.ordered)
        for name, table in stage.ours.items()
    ]
    return judged(stage.name, sum(map(n_values, stage.ours.values())), differences, tolerance)
