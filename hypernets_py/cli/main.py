"""The command table, and how every command starts and ends.

A command is a module of this package, named after it, with:

- a docstring, which is its help, and ``EXAMPLES``, the arguments of some typical runs;
- ``add_arguments(parser)``;
- either ``run(options) -> int``, which returns the exit status, or, for an analysis,
  ``prepare(options) -> Call`` and ``tabulate(result, call) -> DataFrame``.

These modules import NumPy, pandas and the analyses only inside functions, so help is instant.
"""

import argparse
import atexit
import gc
import importlib
import os
import sys
from collections.abc import Sequence
from types import ModuleType

from .. import __version__
from ..errors import HypernetsError, RNotFound
from .messages import PROGRAM, messages_to_stderr

COMMANDS = (
    "demo",
    "stability",
    "cluster",
    "report",
    "clusterboot",
    "inertia",
    "tree",
    "verify",
    "fragility",
    "r-script",
    "install-r",
)

DONE, DIFFERS, BAD_INPUT, NO_R = range(4)
# What shells report for a process ended by SIGINT and by SIGPIPE.
INTERRUPTED, BROKEN_PIPE = 130, 141


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line and return its exit status."""
    if arguments is None:
        _tune_process()
    parser = build_parser()
    try:
        options = parser.parse_args(arguments)
    except SystemExit as stop:
        return int(stop.code or 0)
    if "command" not in options:
        parser.print_help(sys.stderr)
        return BAD_INPUT
    with messages_to_stderr(options) as report_error:
        try:
            status = _run(options)
            sys.stdout.flush()
        except KeyboardInterrupt:
            report_error("Interrupted.")
            return INTERRUPTED
        except BrokenPipeError:
            # Python flushes again at exit, and would complain again.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return BROKEN_PIPE
        except (HypernetsError, OSError, MemoryError) as error:
            report_error(str(error) or "There is not enough memory for this input.")
            return NO_R if isinstance(error, RNotFound) else BAD_INPUT
    return status


def build_parser() -> argparse.ArgumentParser:
    """The parser of the whole command line."""
    examples = [f"{name} {_module(name).EXAMPLES[0]}" for name in COMMANDS]
    parser = argparse.ArgumentParser(
        prog=PROGRAM,
        description="How stable are your clusters? R's answer for the same seed, faster.",
        epilog=f"{_examples(examples)}\n\n`{PROGRAM} COMMAND --help` lists a command's options.\n"
        "Exit status: 0 done or agrees, 1 differs, 2 bad input, 3 R was needed and not found.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"{PROGRAM} {__version__}")
    add_commands(parser, COMMANDS, "command")
    return parser


def add_commands(
    parser: argparse.ArgumentParser, names: Sequence[str], attribute: str
) -> list[argparse.ArgumentParser]:
    """Add subcommands. The module of the chosen one is stored in the options as `attribute`."""
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", prog=parser.prog)
    for name in names:
        module = _module(name)
        description = module.__doc__ or ""
        command = commands.add_parser(
            name,
            help=description.partition("\n")[0],
            description=description,
            epilog=_examples([f"{name} {example}" for example in module.EXAMPLES]),
            formatter_class=argparse.RawDescriptionHelpFormatter,
            # An option that is not given is not passed on, so the function's default applies.
            argument_default=argparse.SUPPRESS,
            allow_abbrev=False,
        )
        module.add_arguments(command)
        command.set_defaults(**{attribute: module, "parser": command})
    return list(commands.choices.values())


def _tune_process() -> None:
    """Settings that suit a short process of our own, and that a library must leave alone."""
    # The analyses hold BLAS to one thread, and idle ones spin from the moment it loads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Searching the libraries' objects for cycles, as they load and at exit, finds none.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def _module(name: str) -> ModuleType:
    return importlib.import_module(f".{name.replace('-', '_')}", __package__)


def _examples(lines: Sequence[str]) -> str:
    return "\n".join(["examples:", *(f"  {PROGRAM} {line}".rstrip() for line in lines)])


def _run(options: argparse.Namespace) -> int:
    from .output import check_destination, show_table
    from .scheduler import scheduler_of

    command = options.command
    if hasattr(command, "run"):
        return int(command.run(options))
    check_destination(options)
    call = command.prepare(options)
    with scheduler_of(options):
        result = call.run()
    show_table(command.tabulate(result, call), options)
    return DONE
