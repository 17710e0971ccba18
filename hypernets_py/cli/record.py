"""Run an R script, and save its calls to ported functions.

The script runs unchanged, and does whatever it does under Rscript. verify and translate read the
recording without R. For a colleague without Python, --recorder writes one R file to source().
"""

import argparse

from ..errors import BadInput
from .main import DONE
from .options import InputFile, given, number

EXAMPLES = ("analysis.R --out calls.rds", "--recorder recorder.R")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("script", nargs="?", default=None, type=InputFile, metavar="SCRIPT", help="an R script")
    add("args", nargs="*", default=[], metavar="ARG", help="the script's own arguments, after --")
    add("--out", metavar="FILE", help="the recording; calls.rds by default")
    add("--timeout", type=number, metavar="SECONDS", help="for the script; 600 by default")
    add("--recorder", metavar="FILE", help="only write the recorder, as a new file")


def run(options: argparse.Namespace) -> int:
    from ..r.recorder import record, recorder_source
    from ..runtime.files import check_output, write_file

    if (options.script is None) != ("recorder" in options):
        raise BadInput("Name either a script to record, or a file in `recorder`.")
    if options.script is not None:
        record(options.script, **given(options, "out", "args", "timeout"))
    elif check_output(options.recorder).exists():
        raise BadInput(f"{options.recorder} exists and would be lost; write to another file.")
    else:
        write_file(options.recorder, recorder_source())
    return DONE
