"""Windows Python, run by Wine on x86-64 Linux. R for Windows does not run there."""

import shutil
import subprocess
import sys

from . import debian, wheels
from .environment import PROJECT, ROOT, Environment, digest, r_install, say
from .forwarding_dll import forwarding_dll

PYTHON = "3.14"


class Windows(Environment):
    def __init__(self):
        super().__init__("windows")
        self.wine = debian.require_program("wine", ["wine", "wine64"])
        home = self.prefix / "python"
        self.variables.update(
            WINEPREFIX=str(self.prefix / "wine"),
            WINEPATH=in_wine(home / "Library/bin"),
            # Microsoft's own C runtime does the mathematics. No debugger or installer may pop up.
            WINEDLLOVERRIDES="ucrtbase=n,b;winedbg.exe,mscoree,mshtml=d",
            WINEDEBUG="-all",
            LC_ALL="C.UTF-8",
        )
        r_install.install(home, "Python for Windows", [f"python={PYTHON}"], platform="win-64")
        (home / "DLLs/_wmi.pyd").unlink(missing_ok=True)  # It crashes Wine 8, and is optional.
        self.once("wine", "win10", self._start_wine)
        self._supply_random_bytes()
        target = ("x86_64-pc-windows-msvc", PYTHON, home / "Lib/site-packages", in_wine(ROOT))
        self.once("installed", digest([PROJECT]), lambda: wheels.install_for(*target))
        self.variables["NUMBA_CACHE_DIR"] = in_wine(self.numba_cache())

    def run(self, *arguments, cwd=ROOT):
        return self._in_wine(self.prefix / "python/python.exe", "-m", *arguments, cwd=cwd)

    def _start_wine(self):
        say(f"Setting up Wine in {self.variables['WINEPREFIX']}")
        version = ["reg", "add", r"HKCU\Software\Wine", "/v", "Version", "/d", "win10", "/f"]
        for command in (["wineboot", "--init"], version):
            if status := self._in_wine(*command):
                raise subprocess.CalledProcessError(status, command)

    def _supply_random_bytes(self):
        """Wine 8 lacks the library in which wheels written in Rust look for random bytes."""
        library = self.prefix / "wine/drive_c/windows/system32/bcryptprimitives.dll"
        if not library.exists():
            dll = forwarding_dll(library.name, "ProcessPrng", "advapi32.SystemFunction036")
            library.write_bytes(dll)

    def _in_wine(self, *command, cwd=ROOT):
        # Python under Wine cannot start unless all three of its streams are pipes.
        with subprocess.Popen(
            [self.wine, *command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            bufsize=0,
            env=self.variables,
            cwd=cwd,
        ) as process:
            process.stdin.close()
            with open(sys.stdout.fileno(), "wb", buffering=0, closefd=False) as screen:
                shutil.copyfileobj(process.stdout, screen)
        return process.returncode


def in_wine(path):
    return "Z:" + str(path).replace("/", "\\")
