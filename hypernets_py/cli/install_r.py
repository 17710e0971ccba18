"""Fetch a private copy of R, for the commands that compare with it.

R, rpy2, fpc and the other packages come from conda-forge and take about 2 GB. No root, compiler
or conda is needed. They go to ~/.local/share/hypernets-py/r, or to the folder in the environment
variable HYPERNETS_PY_R; delete that folder to remove them. This R is then used unless R_HOME
names another one.
"""

import argparse
import subprocess

from ..errors import RNotFound
from ..r import install

EXAMPLES = ("", "--r-version 4.4")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    install.add_options(parser)


def run(options: argparse.Namespace) -> int:
    from ..r.process import RProcess

    prefix = install.default_prefix()
    try:
        install.install_r(prefix, options.r_version, options.without_package)
    except subprocess.CalledProcessError:
        raise RNotFound(
            "R could not be fetched; see the message above. Check the version, and that "
            "PyPI and conda-forge can be reached, then run this again."
        ) from None
    with RProcess() as r:
        home = r.run("R.home()")[0]
        print(f"R {r.version()} is ready in {home}.")
    if not home.startswith(str(prefix)):
        print(f"That is the R in R_HOME. Unset it to use the one in {prefix}.")
    return 0
