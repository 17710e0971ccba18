"""Debian's Python and R for 64-bit Arm, run by QEMU."""

import re
import shlex

from . import debian, wheels
from .environment import PROJECT, ROOT, Environment, digest, say

RELEASE, PYTHON = "trixie", "3.13"
PACKAGES = (
    f"python{PYTHON}",
    "libgomp1",
    "libstdc++6",
    "r-base-core",
    "r-cran-cluster",
    "r-cran-fpc",
    "r-cran-jsonlite",
    "r-cran-matrix",
)


class Arm(Environment):
    """A virtual environment whose `python` and `Rscript` are shell scripts that start QEMU.

    They can so start each other, and the kernel needs no handler for Arm programs.
    """

    def __init__(self):
        super().__init__("arm")
        self.qemu = debian.require_program("qemu-aarch64-static", ["qemu-user-static"])
        self.root = self.prefix / "debian"
        self.once("debian", " ".join([RELEASE, *PACKAGES]), self._unpack)
        self._wrap_python()
        self._wrap_r()
        site_packages = self.prefix / f"lib/python{PYTHON}/site-packages"
        target = ("aarch64-manylinux_2_28", PYTHON, site_packages, ROOT)
        self.once("installed", digest([PROJECT]), lambda: wheels.install_for(*target))
        self.put_on_path(self.prefix / "bin")
        self.variables.update(
            NUMBA_CACHE_DIR=str(self.numba_cache()),
            # Under QEMU, LLVM would read the host's processor from /proc.
            NUMBA_CPU_NAME="apple-m1",
            NUMBA_CPU_FEATURES="+neon",
            LC_ALL="C.UTF-8",
        )

    def _unpack(self):
        say(f"Fetching Python and R for Arm from Debian {RELEASE} into {self.root}")
        debian.unpack(self.root, PACKAGES, RELEASE, "arm64")
        # What the package's own installer would do, with R's folders moved under the root.
        home = self.root / "usr/lib/R"
        for source, target in (("etc/Renviron.ucf", "etc/Renviron"), ("bin/R", "bin/R")):
            text = (home / source).read_text()
            moved = re.sub(r"/usr/(lib|share)/R\b", lambda path: f"{self.root}{path[0]}", text)
            (home / target).write_text(moved)
        (home / "bin/exec/R").rename(home / "bin/exec/R.arm")

    def _wrap_python(self):
        programs = self.root / "usr/bin"
        (self.prefix / "pyvenv.cfg").write_text(f"home = {programs}\n")
        # Emulating SVE and pointer authentication is many times slower.
        options = ["-cpu", "max,sve=off,pauth=off", "-0", self.python]
        self._wrap(self.python, programs / f"python{PYTHON}", options)

    def _wrap_r(self):
        home, libraries = self.root / "usr/lib/R", self.root / "usr/lib/aarch64-linux-gnu"
        path = ":".join(map(str, [home / "lib", libraries / "blas", libraries / "lapack"]))
        options = ["-cpu", "neoverse-n1", "-E", f"LD_LIBRARY_PATH={path}", "-E", f"RHOME={home}"]
        self._wrap(home / "bin/exec/R", home / "bin/exec/R.arm", options)
        self._wrap(self.prefix / "bin/Rscript", home / "bin/Rscript", options)

    def _wrap(self, script, program, options):
        command = shlex.join(map(str, [self.qemu, "-L", self.root, *options, program]))
        script.parent.mkdir(exist_ok=True)
        script.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
        script.chmod(0o755)
