"""Write the Python twin of an R script, or of its recording.

The twin repeats the script's calls to ported functions, and runs without R. A script is run, and
its recording is saved beside the twin.
"""

import argparse

from .main import DONE
from .options import InputFile, given, number

EXAMPLES = ("analysis.R --out analysis.py", "calls.rds --pytest --out test_analysis.py")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", type=InputFile, metavar="FILE", help="an R script or a recording")
    add("args", nargs="*", default=[], metavar="ARG", help="the script's own arguments, after --")
    add("--out", metavar="FILE", help="the twin; by default, named after FILE")
    add("--pytest", action="store_true", help="write a test that compares each call with R's")
    add("--timeout", type=number, metavar="SECONDS", help="for the script; 600 by default")


def run(options: argparse.Namespace) -> int:
    from ..audit.translate import translate

    print(translate(options.source, **given(options, "out", "pytest", "args", "timeout")))
    return DONE
