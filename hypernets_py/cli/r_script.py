"""Write an R script, with its data, that reproduces an analysis.

COMMAND and its arguments are as you would run them, except that --out names the script. The script
checks its own result against Python's. No R is needed to write it.
"""

import argparse

from .audited import add_analyses, analysis_call
from .main import DONE
from .options import input_files

EXAMPLES = (
    "stability abstracts.csv --stop-words en --k 2:6 --out stability.R",
    "clusterboot measures.csv --clustermethod pam --k 3 --seed 1",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", metavar="FILE", help="the script; analysis.R by default")
    add_analyses(parser, lambda group: None)


def run(options: argparse.Namespace) -> int:
    from ..audit.audited_call import audited_call
    from ..audit.script import write_script
    from .scheduler import scheduler_of

    call, notes = audited_call(analysis_call(options), (), {})
    with scheduler_of(options):
        out = getattr(options, "out", "analysis.R")
        files = write_script(call, notes, out, input_files(options))
    print(*files, sep="\n")
    return DONE
