"""The command table, and how every command starts and ends.

Every declared analysis is a command, through `AnalysisCommand`. Any other command is a module of
this package, named after it, with:

- a docstring, which is its help, and ``EXAMPLES``, the arguments of some typical runs;
- ``add_arguments(parser)``;
- ``run(options) -> int``, which returns the exit status.

Those modules import NumPy, pandas and the analyses only inside functions, so help is instant.
"""

import argparse
import atexit
import functools
import gc
import importlib
import os
import sys
import textwrap
import traceback
from collections.abc import Callable, Sequence
from typing import Any

from .. import SHORT_COMMANDS, __version__
from ..analysis.packages import ported_names
from ..errors import HypernetsError, RNotFound
from .messages import PROGRAM, messages_to_stderr
from .streams import prepare_streams

COMMANDS = (
    "demo",
    "report",
    "verify",
    "record",
    "translate",
    "fragility",
    "r-script",
    "install-r",
    "list",
)

DONE, DIFFERS, BAD_INPUT, NO_R = range(4)
# What shells report for a process ended by SIGINT and by SIGPIPE.
INTERRUPTED, BROKEN_PIPE = 130, 141


class _Parser(argparse.ArgumentParser):
    """It gets its arguments only when it is chosen, as an analysis has to be loaded for that."""

    fill: Callable[[argparse.ArgumentParser], None] | None = None
    # Gives the parser for these arguments, if they call for another one.
    divert: Callable[[Sequence[str]], argparse.ArgumentParser | None] | None = None

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        if (fill := self.fill) is not None:
            self.fill = None
            fill(self)
        if self.divert is not None and (other := self.divert(args)) is not None:
            found, rest = other.parse_known_args(args, namespace)
            found.command, found.parser = self.get_default("command"), other
            return found, rest
        return super().parse_known_args(args, namespace)

    def _check_value(self, action: argparse.Action, value: Any) -> None:
        if action.metavar == "COMMAND" and value not in (action.choices or ()):
            self.error(f"there is no command {value!r}; see --help, and `{PROGRAM} list`")
        super()._check_value(action, value)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line and return its exit status."""
    if arguments is None:
        _tune_process()
    try:
        return _run(arguments)
    except SystemExit as stop:
        return int(stop.code or 0)
    except KeyboardInterrupt:
        print("error: Interrupted.", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:
        # Python flushes again at exit, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return BROKEN_PIPE
    except Exception:  # Python's own status would be 1, which here means only "differs".
        traceback.print_exc()
        print(f"error: This is a fault in {PROGRAM} or its installation.", file=sys.stderr)
        return BAD_INPUT


def build_parser() -> argparse.ArgumentParser:
    """The parser of the whole command line."""
    examples = [f"{name} {_module(name).EXAMPLES[0]}" for name in COMMANDS]
    parser = _Parser(
        prog=PROGRAM,
        description="How stable are your clusters? R's answer for the same seed, faster.",
        epilog=f"{_examples(examples)}\n\n`{PROGRAM} COMMAND --help` lists a command's options.\n"
        "Exit status: 0 done or agrees, 1 differs, 2 bad input, 3 R was needed and not found.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"{PROGRAM} {__version__}")
    add_commands(parser, "command", COMMANDS)
    return parser


def add_commands(
    parser: argparse.ArgumentParser,
    attribute: str,
    modules: Sequence[str] = (),
    add_more: Callable[[argparse.ArgumentParser], None] = lambda parser: None,
) -> None:
    """Add these commands and those of the analyses. The chosen one is stored as `attribute`."""
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", prog=parser.prog)
    # The others are too many for the help, and `list` names them.
    summaries = {name: summary for name, (_, summary) in SHORT_COMMANDS.items()}
    summaries |= {name: (_module(name).__doc__ or "").partition("\n")[0] for name in modules}
    for name in dict.fromkeys([*summaries, *ported_names()]):
        listed: dict[str, Any] = {"help": summaries[name]} if name in summaries else {}
        command: Any = commands.add_parser(
            name,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            # An option that is not given is not passed on, so the function's default applies.
            argument_default=argparse.SUPPRESS,
            allow_abbrev=False,
            **listed,
        )
        command.fill = functools.partial(_fill, name, attribute, add_more)


def _fill(
    name: str,
    attribute: str,
    add_more: Callable[[argparse.ArgumentParser], None],
    parser: argparse.ArgumentParser,
) -> None:
    command = _module(name) if name in COMMANDS else _analysis_command(name, parser)
    paragraphs = (command.__doc__ or "").strip().split("\n\n")
    parser.description = "\n\n".join(textwrap.fill(paragraph, 100) for paragraph in paragraphs)
    if command.EXAMPLES:
        parser.epilog = _examples([f"{name} {example}" for example in command.EXAMPLES])
    command.add_arguments(parser)
    add_more(parser)
    parser.set_defaults(**{attribute: command, "parser": parser})


def _analysis_command(name: str, parser: argparse.ArgumentParser) -> Any:
    from ..analysis.declaration import exported
    from .analysis import AnalysisCommand

    analysis = exported(SHORT_COMMANDS[name][0] if name in SHORT_COMMANDS else name)
    if analysis is None:
        parser.error(f"{name} is no analysis; `{PROGRAM} list` names those")
    return AnalysisCommand(analysis)


def _tune_process() -> None:
    """Settings that suit a short process of our own, and that a library must leave alone."""
    prepare_streams()
    # The analyses hold BLAS to one thread, and idle ones spin from the moment it loads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Searching the libraries' objects for cycles, as they load and at exit, finds none.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def _module(name: str) -> Any:
    return importlib.import_module(f".{name.replace('-', '_')}", __package__)


def _examples(lines: Sequence[str]) -> str:
    return "\n".join(["examples:", *(f"  {PROGRAM} {line}".rstrip() for line in lines)])


def _run(arguments: Sequence[str] | None) -> int:
    parser = build_parser()
    options = parser.parse_args(arguments)
    if "command" not in options:
        parser.print_help(sys.stderr)
        return BAD_INPUT
    with messages_to_stderr(options) as report_error:
        try:
            status = int(options.command.run(options))
            sys.stdout.flush()
        except BrokenPipeError:
            raise
        except (HypernetsError, OSError, MemoryError) as error:
            report_error(str(error) or "There is not enough memory for this input.")
            return NO_R if isinstance(error, RNotFound) else BAD_INPUT
    return status
