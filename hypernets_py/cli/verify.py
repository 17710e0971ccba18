"""Check an analysis of your data against R, live or saved.

COMMAND and its arguments are as you would run them. Live R repeats the analysis, and the first
stage that differs is named. With --against, no R is needed. Exit status: 0 agrees, 1 differs,
2 bad input, 3 R was not found (see install-r).
"""

import argparse

from ..errors import log
from .audited import add_analyses, add_reports, analysis_call, check_reports, show_findings
from .main import DIFFERS, DONE
from .options import InputFile, given, names, number

EXAMPLES = (
    "stability abstracts.csv --stop-words en --k 2:6",
    "--against from_r.rds --junit parity.xml cluster abstracts.csv --k 4 --seed 1",
    "clusterboot measures.csv --clustermethod kmeans --k 3 --seed 1 --json parity.json",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_analyses(parser, _add_own)


def _add_own(group: argparse._ArgumentGroup) -> None:
    add = group.add_argument
    add("--against", type=InputFile, metavar="RESULT", help="R's result: .rds, .RData or CSV")
    add("--against-name", metavar="NAME", help="the object in an .RData file")
    add("--ignore", type=names, metavar="A,B", help="columns or parts of RESULT to leave out")
    add("--tolerance", type=number, metavar="X", help="for numbers; 1e-9 by default")
    add("--decimals", type=number, metavar="N", help="to which RESULT's figures were rounded")
    add("--allow-relabelling", action="store_true", help="pass the same clusters, renumbered")
    add("--timeout", type=number, metavar="SECONDS", help="for live R; 600 by default")
    add_reports(group)


def run(options: argparse.Namespace) -> int:
    from ..audit.verify import verify
    from .scheduler import scheduler_of

    check_reports(options)
    rules = given(options, "against", "against_name", "decimals", "timeout")
    rules |= given(options, "tolerance", "allow_relabelling", "ignore")
    call = analysis_call(options)
    with scheduler_of(options):
        check = verify(call, **rules)
    show_findings(check, options)
    for name, value in (check.reproduced_by or {}).items():
        log.info('To match the saved result, add `%s="%s"`.', name, value)
    return DONE if check.agrees else DIFFERS
