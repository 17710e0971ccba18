"""Check an R script, its recording, or one analysis against R.

In place of COMMAND, name an R script, which is run, or its recording. Each of its calls to a ported
function is checked, and one that cannot be makes the exit status 2.

COMMAND and its arguments are as you would run them. Live R repeats the analysis, and the first
stage that differs is named. With --against, no R is needed. Exit status: 0 agrees, 1 differs,
2 bad input, 3 R was not found (see install-r).
"""

import argparse
from collections.abc import Sequence

from .. import SHORT_COMMANDS
from ..analysis.packages import ported_names
from ..errors import log
from .audited import add_analyses, add_reports, analysis_call, check_reports, show_findings
from .main import BAD_INPUT, DIFFERS, DONE
from .options import InputFile, add_output, given, names, number

EXAMPLES = (
    "analysis.R",
    "calls.rds --junit parity.xml",
    "--against table.csv --any-seed stability abstracts.csv --stop-words en --k 2:6",
    "stability abstracts.csv --stop-words en --k 2:6",
    "--against from_r.rds --junit parity.xml cluster abstracts.csv --k 4 --seed 1",
    "clusterboot measures.csv --clustermethod kmeans --k 3 --seed 1 --json parity.json",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_analyses(parser, _add_own)
    vars(parser)["divert"] = lambda words: _script_parser(parser.prog, words)


def _script_parser(program: str, words: Sequence[str]) -> argparse.ArgumentParser | None:
    """The parser for a script or a recording, if one stands in place of COMMAND."""
    own = words[: words.index("--")] if "--" in words else words
    is_named = any(word.lower().endswith((".r", ".rds", ".rmd", ".qmd")) for word in own)
    if not is_named or any(word in SHORT_COMMANDS or word in ported_names() for word in own):
        return None
    parser = argparse.ArgumentParser(program, argument_default=argparse.SUPPRESS)
    parser.add_argument("script", type=InputFile, metavar="FILE", help="a script or a recording")
    parser.add_argument("args", nargs="*", default=[], metavar="ARG", help="its own, after --")
    _add_own(parser.add_argument_group("the audit"))
    add_output(parser)
    return parser


def _add_own(group: argparse._ArgumentGroup) -> None:
    add = group.add_argument
    add("--against", type=InputFile, metavar="RESULT", help="R's result: .rds, .RData or CSV")
    add("--against-name", metavar="NAME", help="the object in an .RData file")
    add("--ignore", type=names, metavar="A,B", help="columns or parts of RESULT to leave out")
    add("--tolerance", type=number, metavar="X", help="for numbers; 1e-9 by default")
    add("--decimals", type=number, metavar="N", help="to which RESULT's figures were rounded")
    add("--allow-relabelling", action="store_true", help="pass the same clusters, renumbered")
    add("--any-seed", action="store_true", help="test whether some seed could give RESULT")
    add("--timeout", type=number, metavar="SECONDS", help="for live R; 600 by default")
    add_reports(group)


def run(options: argparse.Namespace) -> int:
    from ..audit.verify import verify
    from ..audit.verify_result import Verification
    from ..audit.verify_script import ScriptVerification
    from .scheduler import scheduler_of

    check_reports(options)
    rules = given(options, "against", "against_name", "decimals", "timeout")
    rules |= given(options, "tolerance", "allow_relabelling", "ignore", "any_seed", "args")
    call = options.script if "script" in options else analysis_call(options)
    with scheduler_of(options):
        check = verify(call, **rules)
    show_findings(check, options)
    if isinstance(check, Verification):
        for name, value in (check.reproduced_by or {}).items():
            log.info('To match the saved result, add `%s="%s"`.', name, value)
    if isinstance(check, ScriptVerification) and not (check.agrees or check.differs):
        return BAD_INPUT
    return DONE if check else DIFFERS
