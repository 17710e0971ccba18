"""Check every ported call of an R script, or of its recording."""

import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from ..analysis.calls import Call
from ..errors import BadInput
from ..r.recorder import is_recording, run_recorded
from ..r.recording import STAND_IN, Journal, read_journal
from ..runtime.files import FilePath
from .compare import Tolerance
from .findings import Case, Findings, section
from .other_platform import PLATFORM_MARK
from .provenance import file_hashes, provenance
from .recorded_platform import replayed_calls
from .replay import NOT_CHECKABLE, Replayed
from .verify_result import AGREES, DIFFERS


@dataclass(frozen=True, repr=False, eq=False)
class ScriptVerification(Findings):
    """Each ported call of an R script beside Python's. It is true if all were checked and agree.

    Attributes
    ----------
    analysis : str
        The script.
    witness : str
        R and the packages that it ran.
    calls : pandas.DataFrame
        Each call's ``call`` (its number), ``place``, ``function``, ``status`` ("agrees",
        "differs" or "not checkable"), ``n_compared`` and ``detail``.
    problem : str
        Why the script did not reach its end, if it did not.
    notes : list of str
    provenance : dict
    """

    analysis: str
    witness: str
    calls: pd.DataFrame
    problem: str
    notes: list[str]
    provenance: dict[str, Any]

    @property
    def agrees(self) -> bool:
        """Whether the script ended, made a ported call, and every one agrees."""
        return set(self.calls["status"]) == {AGREES} and not self.problem

    @property
    def differs(self) -> bool:
        """Whether some call has another result than in R."""
        return DIFFERS in set(self.calls["status"])

    def __bool__(self) -> bool:
        return self.agrees

    def _lines(self) -> Iterator[str]:
        verdict = "AGREES" if self.agrees else "DIFFERS" if self.differs else "NOT CHECKED"
        others = self.calls["detail"][self.calls["status"] != AGREES]
        if self.differs and not self.problem and all(PLATFORM_MARK in text for text in others):
            verdict = "DIFFERS ONLY BY PLATFORM"
        counts = self.calls["status"].value_counts()
        tally = ", ".join(
            f"{n:,} {status.removesuffix('s') if n > 1 else status}" for status, n in counts.items()
        )
        yield f"{verdict}: {self.analysis}, with {self.witness}."
        yield f"Calls to ported functions: {tally or 'none, so there is nothing to check'}."
        yield from [f"The script did not reach its end. {self.problem}"] if self.problem else []
        yield ""
        groups = self.calls.groupby(["place", "function", "status"], sort=False)["n_compared"]
        width = max((len(a) + len(b) for a, b, _ in groups.groups), default=0) + 2
        for (place, function, status), compared in groups:
            size = f"{compared.sum():>11,} values" if compared.any() else ""
            times = f" in {len(compared):,} calls" if len(compared) > 1 else ""
            yield f"  {f'{place}  {function}':<{width}}  {status:<13}{size}{times}".rstrip()
        for status, title in ((DIFFERS, "Differences"), (NOT_CHECKABLE, "Not checkable")):
            rows = self.calls[self.calls["status"] == status]
            lines = rows["place"] + ", " + rows["function"] + ": " + rows["detail"]
            yield from section(title, dict.fromkeys(lines))

    def _fields(self) -> dict[str, Any]:
        fields = {"agrees": self.agrees, "witness": self.witness, "problem": self.problem}
        return fields | {"checks": self.calls.to_dict("records")}

    def _cases(self) -> Iterator[Case]:
        for row in self.calls.to_dict("records"):
            name = f"{row['call']}: {row['function']} at {row['place']}"
            if row["status"] == AGREES:
                yield Case(name, "passed")
            else:  # A CI server would pass a skipped case.
                yield Case(name, "failure", f"{row['status']}: {row['detail']}")
        if self.problem or self.calls.empty:
            yield Case("the script", "failure", self.problem or "It has nothing to check.")


def is_script(source: FilePath) -> bool:
    """Whether a file is to be run. Only a name that says so makes it one."""
    path = Path(source).expanduser()
    if not path.is_file():
        raise BadInput(f"There is no script or recording {path}.")
    return path.suffix.lower() in (".r", ".rmd", ".qmd", ".rnw") and not is_recording(path)


def recorded(script: FilePath, out: Path, args: Sequence[str], timeout: float) -> Journal:
    """Run a script, without showing what it prints."""
    with tempfile.TemporaryFile() as output:
        failure = run_recorded(script, out, args, timeout, output)
    journal = read_journal(out)
    if failure is None:
        return journal
    return journal._replace(problem=f"{failure} {journal.problem}".strip())


def verify_script(
    source: FilePath,
    args: Sequence[str],
    timeout: float,
    tolerance: Tolerance,
    ignored: Sequence[str],
) -> ScriptVerification:
    """Replay a recording, or record a script and replay that."""
    if is_script(source):
        with tempfile.TemporaryDirectory() as folder:
            journal = recorded(source, Path(folder, "calls.rds"), args, timeout)
    elif args:
        raise BadInput("A recording is not run, so it takes no arguments.")
    else:
        journal = read_journal(source)
    calls = replayed_calls(journal, tolerance, ignored)
    columns = ["call", "place", "function", "status", "n_compared", "detail"]
    table = pd.DataFrame(map(_row, calls), columns=columns)
    notes = [f"{call.recorded.place}: {note}" for call in calls for note in call.notes]
    settings = {"tolerance": tolerance.relative, "allow_relabelling": tolerance.allow_relabelling}
    record = provenance(Call(verify_script, [0]))
    record["calls"] = [{"function": "verify", "settings": settings | {"ignore": list(ignored)}}]
    record["files"] = file_hashes([source])
    record["input_sha256"] = "".join(record["files"].values())
    record["versions"] |= journal.versions
    name, notes = journal.script or str(source), list(dict.fromkeys(notes))
    return ScriptVerification(name, _witness(journal), table, journal.problem, notes, record)


def _row(call: Replayed) -> tuple[int, str, str, str, int, str]:
    made, n_compared = call.recorded, sum(stage.n_compared for stage in call.stages)
    return made.number, made.place, made.r_name, call.status, n_compared, call.detail


def _witness(journal: Journal) -> str:
    versions = {call.package: call.version for call in journal.calls if call.package}
    packages = [
        f"{STAND_IN} (standing in for {name})" if version == STAND_IN else f"{name} {version}"
        for name, version in versions.items()
        if version != journal.versions["R"]
    ]
    return ", ".join([f"R {journal.versions['R']}", *packages])
