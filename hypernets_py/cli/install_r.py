"""Fetch a private copy of R, for the commands that compare with it.

R, fpc and the other packages come from conda-forge and take about 2 GB. No root, compiler
or conda is needed. They go to ~/.local/share/hypernets-py/r, or to the folder in the environment
variable HYPERNETS_PY_R; delete that folder to remove them. This R is used where you have no
other, or yours lacks a package. A package that conda-forge has not built for your platform is
left out, and named.
"""

import argparse
import subprocess

from ..errors import RNotFound
from ..r import install

EXAMPLES = ("", "--r-version 4.4")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    install.add_options(parser)


def run(options: argparse.Namespace) -> int:
    prefix = install.default_prefix()
    try:
        install.install_r(prefix, options.r_version, options.without_package)
    except subprocess.CalledProcessError:
        raise RNotFound(
            "R could not be fetched; see the message above. Check that PyPI and conda-forge can "
            "be reached, and run this again. If conda-forge lacks this R for your platform, give "
            "another --r-version, or install R from CRAN."
        ) from None
    print(f"R is ready in {prefix}.")
    if missing := install.missing_r_packages(prefix):
        print(
            f"Left out, as conda-forge has no build for this platform and R {options.r_version}: "
            f"{', '.join(missing)}. To compare with those, install R from CRAN, and then them "
            "with install.packages()."
        )
    return 0
