#!/usr/bin/env python3
"""Run the demo, the tests or the benchmarks from a fresh clone.

Each command first installs what it needs under .envs/, without root, a compiler or conda.

  python run.py demo
  python run.py test                      lint, types and every test, with live R and coverage
  python run.py test --r-version 4.4      the same on another R
  python run.py test --without-r          fetch no R, and leave out the tests that need it
  python run.py test --lowest             the same, with the oldest dependencies that are allowed
  python run.py test --platform windows   the recordings and the commands under Wine, on Debian
  python run.py test --platform arm       the same under QEMU, with R for Arm
  python run.py test --no-lint -k kmeans  other arguments go to pytest
  python run.py benchmark [FAMILY]        time this package against its peers

--platform needs Debian's Wine or QEMU. Run as root, it installs them.
"""

import argparse
import subprocess
import sys

from runner.arm import Arm
from runner.environment import r_install, say
from runner.native import Lowest, Native, WithR
from runner.windows import Windows

LINTERS = (("ruff", "check"), ("ruff", "format", "--check"), ("mypy",))
PLATFORMS = {"windows": Windows, "arm": Arm}
# Emulation is slow, so unless others are named it runs these tests.
EMULATED_TESTS = (
    "parity/test_recordings.py",
    "tests/base/test_extended.py",
    "tests/cli",
    "tests/audit/test_commands.py",
    "tests/platforms",
    "tests/test_finding_r.py",
)


def demo(options, arguments):
    return Native("demo").run("hypernets_py", "demo", *arguments, cwd=None)


def test(options, arguments):
    environment, settings = test_setup(options)
    is_usual = not (options.platform or options.lowest)
    if is_usual and not arguments:  # The coverage of some of the tests says little.
        arguments = ["--cov"]
    pytest = ("pytest", *settings, *environment.pytest_options, *arguments)
    failed = []
    for step in [*LINTERS, pytest] if is_usual and not options.no_lint else [pytest]:
        say(" ".join(step))
        if environment.run(*step):
            failed.append("pytest" if step is pytest else " ".join(step[:2]))
    say(f"Failed: {', '.join(failed)}" if failed else "All passed")
    return int(bool(failed))


def test_setup(options):
    """The environment that the options ask for, and how pytest runs in it."""
    if options.platform:
        paths = f"--override-ini=testpaths={' '.join(EMULATED_TESTS)}"
        # One process, since each would compile the kernels for itself.
        return PLATFORMS[options.platform](), [paths, "--without-r", "--timeout=3600"]
    parallel = ["-n", "auto", "--maxprocesses=4", "--dist=worksteal"]
    if options.lowest or options.without_r:
        environment = Lowest() if options.lowest else Native("no-r", "[dev]")
        return environment, [*parallel, "--without-r"]
    return WithR(options.r_version, options.without_package), parallel


def benchmark(options, arguments):
    return WithR(options.r_version, options.without_package).run("benchmarks", *arguments)


def main():
    commands = {command.__name__: command for command in (demo, test, benchmark)}
    parser = argparse.ArgumentParser(
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("command", choices=commands)
    r_install.add_options(parser)
    setups = parser.add_mutually_exclusive_group()
    setups.add_argument("--without-r", action="store_true", help="test without R")
    setups.add_argument("--lowest", action="store_true", help="test the oldest dependencies")
    setups.add_argument("--platform", choices=PLATFORMS, help="test under emulation")
    parser.add_argument("--no-lint", action="store_true", help="leave out ruff and mypy")
    options, arguments = parser.parse_known_args()
    try:
        return commands[options.command](options, arguments)
    except subprocess.CalledProcessError:
        sys.exit("Setting up failed; see the message above. It needs PyPI, and conda-forge for R.")
    except OSError as error:
        sys.exit(f"Setting up failed: {error}")
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
