"""Test whether the clusters of an analysis are repeatable, and beyond chance.

COMMAND and its arguments are as you would run them. It is rerun with other seeds, the other
collation, the other sampler, shuffled rows and rounding noise, and under an analyst's other
choices; and its clusters are tested against one cluster. No R is needed.
"""

import argparse

from .audited import add_analyses, add_reports, analysis_call, check_reports, show_findings
from .main import DIFFERS, DONE
from .options import given, number

EXAMPLES = (
    "stability abstracts.csv --stop-words en --k 2:6",
    "--strict --junit fragility.xml cluster abstracts.csv --k 4 --seed 1",
    "--repeats 20 inertia measures.csv --max-clusters 8",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_analyses(parser, _add_own)


def _add_own(group: argparse._ArgumentGroup) -> None:
    add = group.add_argument
    add("--repeats", type=number, metavar="N", help="reruns of each random kind; 5 by default")
    add(
        "--strict",
        action="store_true",
        help="exit with 1 on a flip, or if no cluster is real",
    )
    add_reports(group)


def run(options: argparse.Namespace) -> int:
    from ..audit.fragility import fragility
    from .scheduler import scheduler_of

    check_reports(options)
    call = analysis_call(options)
    with scheduler_of(options):
        found = fragility(call, **given(options, "repeats"))
    show_findings(found, options)
    return DIFFERS if "strict" in options and found.is_overturned else DONE
