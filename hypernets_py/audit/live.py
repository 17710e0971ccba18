"""Run an analysis in live R, and compare it with ours stage by stage."""

import time
from typing import NamedTuple

from ..r.process import RError, RProcess, RTimeout
from .analyses.base import Analysis, Stage
from .compare import Tolerance, compare, n_values
from .r_code import RCode, r_code
from .verification import FAILED_IN_R, NOT_REACHED, StageCheck, judged

MOST_SPELLED = 20
# Each variable is computed when a stage first needs it, so an error falls in the right stage.
_START = """
.audit <<- list2env(values, parent = globalenv())
for (name in names(steps)) {
  do.call(delayedAssign, list(name, str2lang(steps[[name]]), .audit, .audit))
}
eval(parse(text = setup), .audit)
NULL
"""
# Text travels much faster as a factor.
_FETCH = """
Map(code, wanted, f = function(text, columns) {
  table <- eval(parse(text = text), .audit)
  list2DF(lapply(table[intersect(columns, names(table))], function(column) {
    if (is.character(column)) factor(column, unique(column)) else column
  }))
})
"""
_VERSIONS = """
is_added <- function(name) !identical(packageDescription(name)$Priority, "base")
loaded <- Filter(is_added, loadedNamespaces())
libraries <- c(extSoftVersion()[c("ICU", "BLAS")], LAPACK = La_version())
c(
  R = as.character(getRversion()),
  vapply(sort(loaded), function(name) packageDescription(name)$Version, ""),
  setNames(basename(libraries), paste("R's", names(libraries)))[nzchar(libraries)]
)
"""


class Witnessed(NamedTuple):
    """What live R had to say."""

    witness: str
    checks: list[StageCheck]
    cause: str | None  # Of the first stage that differs.
    versions: dict[str, str]


def witness(analysis: Analysis, r: RProcess, timeout: float, tolerance: Tolerance) -> Witnessed:
    """Compare each stage of an analysis that R can make. R has `timeout` seconds in all."""
    code = r_code(analysis.call, MOST_SPELLED)
    last = analysis.result_stage()  # First, so that bad arguments get the function's own message.
    name = _attach(analysis, r)
    stages = [*analysis.steps(code), last]
    _start(code, analysis.r_setup, r)
    versions, deadline = dict(r.run(_VERSIONS)), time.monotonic() + timeout
    checks: list[StageCheck] = []
    cause = None
    for stage in stages:
        try:
            check = _check(stage, r, deadline, tolerance)
        except RError as error:
            checks.append(StageCheck(stage.name, FAILED_IN_R, error=str(error)))
            break
        except RTimeout:
            if cause is None:
                raise RTimeout(
                    f"R was stopped after {timeout:g} s, at the stage {stage.name!r}; no earlier "
                    "stage differs. Raise `timeout`, or ask for fewer runs."
                ) from None
            break
        checks.append(check)
        cause = cause or (None if check.passes else stage.cause)
    else:
        versions = dict(r.run(_VERSIONS))  # More packages have loaded by now.
    checks += [StageCheck(stage.name, NOT_REACHED) for stage in stages[len(checks) :]]
    return Witnessed(f"{name} in R {versions['R']}", checks, cause, versions)


def _attach(analysis: Analysis, r: RProcess) -> str:
    """Load the package, and return its name and version or say that it is a stand-in."""
    if analysis.stand_in == "beside":
        r.load(analysis.package, real=False)
    name = r.load(analysis.package, real=False if analysis.stand_in == "only" else None)
    return f"r_reference (standing in for {analysis.package})" if name == "r_reference" else name


def _start(code: RCode, setup: str, r: RProcess) -> None:
    setup = "\n".join([*code.session, setup])
    r.run(_START, values=code.values, steps=code.steps, setup=setup)


def _check(stage: Stage, r: RProcess, deadline: float, tolerance: Tolerance) -> StageCheck:
    wanted = {name: [*table.index.names, *table.columns] for name, table in stage.ours.items()}
    code = {name: stage.r[name] for name in stage.ours}
    theirs = r.run(_FETCH, timeout=max(deadline - time.monotonic(), 1e-3), code=code, wanted=wanted)
    differences = [
        compare(name, table, theirs[name], tolerance, stage.ordered)
        for name, table in stage.ours.items()
    ]
    n_compared = sum(map(n_values, stage.ours.values()))
    return judged(stage.name, n_compared, differences, tolerance)
