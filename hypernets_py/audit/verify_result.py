"""What `verify` returns."""

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from .compare import Difference, Tolerance
from .findings import Case, Findings, Section

AGREES, RELABELLED, DIFFERS = "agrees", "relabelled", "differs"
FAILED_IN_R, NOT_REACHED = "failed in R", "not reached"


@dataclass(frozen=True)
class StageCheck:
    """How one stage compares.

    Attributes
    ----------
    name : str
    status : {"agrees", "relabelled", "differs", "failed in R", "not reached"}
        "relabelled" passes, and is given only under `allow_relabelling`.
    n_compared : int
        The number of values.
    difference : Difference or None
    error : str
        What R said, if it failed.
    """

    name: str
    status: str
    n_compared: int = 0
    difference: Difference | None = None
    error: str = ""

    @property
    def passes(self) -> bool:
        """Whether values were compared and found equal."""
        return self.status in (AGREES, RELABELLED) and self.n_compared > 0

    @property
    def detail(self) -> str:
        """The difference or the error, in words."""
        return self.error or str(self.difference or "")


@dataclass(frozen=True, repr=False, eq=False)
class Verification(Findings):
    """Python's result beside R's. It is true if they agree, and prints as a summary.

    Attributes
    ----------
    analysis : str
    witness : str
        What it was compared with: a real R package, ``r_reference``, or a saved result.
    stages : list of StageCheck
        In the order in which they are computed.
    causes : list of str
        The likely reasons for a difference, the most specific first.
    reproduced_by : dict or None
        The `collation`, `sample_kind`, `tokens` and `decimals` under which `verify` accepts a
        saved result that differs. Or R's `platform`, if that is the only cause.
    notes : list of str
    provenance : dict
        ``input_sha256``, ``files``, ``calls`` with every setting, ``set_aside`` and ``versions``.
    """

    analysis: str
    witness: str
    stages: list[StageCheck]
    causes: list[str]
    reproduced_by: dict[str, Any] | None
    notes: list[str]
    provenance: dict[str, Any]

    @property
    def agrees(self) -> bool:
        """Whether something was compared, and all of it is the same."""
        return bool(self.stages) and all(stage.passes for stage in self.stages)

    @property
    def first_failure(self) -> StageCheck | None:
        """The first stage that does not agree."""
        return next((stage for stage in self.stages if not stage.passes), None)

    def __bool__(self) -> bool:
        return self.agrees

    def _lines(self) -> Iterator[str]:
        first = self.first_failure
        if self.agrees:
            total = sum(stage.n_compared for stage in self.stages)
            yield f"AGREES: {self.analysis} gives the same {total:,} values as {self.witness}."
        elif platform := (self.reproduced_by or {}).get("platform"):
            yield (
                f"DIFFERS ONLY BY PLATFORM: {self.analysis} departs from {self.witness} where "
                f"distances tie, as R on {platform} departs from R on x86-64."
            )
        else:
            where = f"first at the stage {first.name!r}" if first else "as nothing was compared"
            yield f"DIFFERS: {self.analysis} departs from {self.witness}, {where}."
        yield ""
        width = max((len(stage.name) for stage in self.stages), default=0)
        for stage in self.stages:
            count = f"{stage.n_compared:>11,} values" if stage.n_compared else ""
            yield f"  {stage.name:<{width}}  {stage.status:<11}{count}".rstrip()
        for part in list(self.sections())[1:]:
            yield from part.lines()

    def sections(self) -> Iterator[Section]:
        rows = [(stage.name, stage.status, stage.n_compared) for stage in self.stages]
        yield Section("Stages", table=pd.DataFrame(rows, columns=["stage", "outcome", "values"]))
        first = self.first_failure
        yield Section("First difference", [first.detail] if first and first.detail else [])
        yield Section("Likely cause", self.causes)

    def _fields(self) -> dict[str, Any]:
        return {
            "agrees": self.agrees,
            "witness": self.witness,
            "first_failure": self.first_failure and self.first_failure.name,
            "stages": [dataclasses.asdict(stage) for stage in self.stages],
            "causes": self.causes,
            "reproduced_by": self.reproduced_by,
        }

    def _cases(self) -> Iterator[Case]:
        for stage in self.stages:
            if stage.passes:
                yield Case(stage.name, "passed")
            elif stage is self.first_failure:
                yield Case(stage.name, "failure", " ".join([stage.detail, *self.causes]).strip())
            elif stage.status == NOT_REACHED:
                yield Case(stage.name, "skipped", "R did not get this far.")
            else:
                yield Case(stage.name, "failure", stage.detail)


def judged(
    name: str, n_compared: int, differences: list[Difference | None], tolerance: Tolerance
) -> StageCheck:
    """The check of a stage, from the comparison of each of its tables."""
    found = [difference for difference in differences if difference is not None]
    allowed = RELABELLED if tolerance.allow_relabelling else None
    serious = [one for one in found if one.kind != allowed]
    status = DIFFERS if serious else RELABELLED if found else AGREES
    return StageCheck(name, status, n_compared, next(iter(serious or found), None))
