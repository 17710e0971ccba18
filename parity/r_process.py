"""Live R through rpy2 in a child process, with a time limit on every call.

R is kept out of the caller's process because some of its functions loop forever, and because
its C++ library can clash with the one that NumPy has loaded.
"""

import contextlib
import importlib.util
import os
import pickle
import queue
import shutil
import subprocess
import sys
import tempfile
import threading
import weakref
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any, NamedTuple, Self

from hypernets_py.errors import RNotFound
from hypernets_py.r.rscript import RError, RTimeout, rscripts, stand_in_files
from hypernets_py.r.values import encode
from parity.r_values import decode

_START_LIMIT = 120.0
_REMEDY = "Use `python run.py test`, or install R yourself and then `pip install rpy2`."


class RCondition(NamedTuple):
    """A warning, message or error from R. `classes` has the most specific first."""

    message: str
    classes: tuple[str, ...]


class RProcess:
    """An R session that starts on first use and again after a time-out or a crash.

    Parameters
    ----------
    timeout : float
        The seconds that a call may take, unless it names its own limit.
    env : mapping, optional
        Further environment variables for R, such as ``OPENBLAS_NUM_THREADS``.

    Attributes
    ----------
    warnings, messages : list of RCondition
        What R signalled during the last call.
    """

    def __init__(self, timeout: float = 60, env: Mapping[str, str] | None = None) -> None:
        self.timeout = timeout
        self.warnings: list[RCondition] = []
        self.messages: list[RCondition] = []
        self._env = dict(env or {})
        self._child: _Child | None = None
        self._preparations: list[tuple[str, dict[str, Any]]] = []
        self._lock = threading.RLock()

    def run(self, code: str, /, timeout: float | None = None, **values: Any) -> Any:
        """Evaluate R code, in which `values` are variables, and return its last value.

        The code's own variables vanish after the call; assign with ``<<-`` to keep one.
        `r_values` lists the conversions. Raises `RError`, `RTimeout` or `RNotFound`.
        """
        request = code, encode(values)
        with self._lock:
            try:
                child = self._child or self._start()
                reply = decode(child.ask(request, timeout or self.timeout))
            except BaseException:  # Ctrl-C too: the pending reply would answer the next call.
                self.close()
                raise
            self.warnings, self.messages, errors = (
                [RCondition(message, tuple(classes)) for message, *classes in reply[kind]]
                for kind in ("warning", "message", "error")
            )
        for message, classes in errors:
            if "packageNotFoundError" in classes:
                raise RNotFound(
                    f"R says: {message}. Install it with R's install.packages(), "
                    "or run `hypernets-py install-r`."
                )
            raise RError(f"R says: {message}", classes)
        return reply["value"]

    def call(self, function: str, /, *args: Any, **kwargs: Any) -> Any:
        """Call an R function, such as ``"stats::dist"``. ``iter_max`` is not renamed."""
        return self.run(f"do.call({function}, c(unname(a), b))", a=dict(enumerate(args)), b=kwargs)

    def prepare(self, code: str, /, **values: Any) -> None:
        """Run set-up code now, and again whenever R restarts."""
        self.run(f"{code}\nNULL", **values)
        self._preparations.append((f"{code}\nNULL", values))

    def load(self, package: str, real: bool | None = None) -> str:
        """Attach an R package or its stand-in from ``r_reference``, and say which it was.

        By default the real package is taken if it is installed or has no stand-in.
        """
        files = stand_in_files(package)
        if real is None:
            real = not files or self.package_version(package) is not None
        if real:
            self.prepare("library(package, character.only = TRUE)", package=package)
            return f"{package} {self.package_version(package)}"
        if not files:
            raise RNotFound(f"r_reference has no version of {package}; install the real package.")
        self.prepare(
            """place <- attach(NULL, name = paste0("r_reference:", package))
            for (file in files) eval(parse(file, encoding = "UTF-8"), place)""",
            package=package,
            files=[str(file) for file in files],
        )
        return "r_reference"

    def version(self) -> str:
        """R's version, such as ``"4.5.3"``."""
        return str(self.run("as.character(getRversion())")[0])

    def package_version(self, package: str) -> str | None:
        """The version of an installed R package, or None."""
        code = "if (nzchar(system.file(package = name))) packageDescription(name)$Version"
        found = self.run(code, name=package)
        return found[0] if found else None

    def set_collation(self, collation: str) -> None:
        """Make R sort text as the `collation` argument of the constructors does."""
        locale = {"icu": "root", "C": "ASCII"}.get(collation, collation)
        self.prepare("icuSetCollate(locale = locale)", locale=locale)

    def close(self) -> None:
        """Stop R. A later call starts it again."""
        if self._child is not None:
            self._child.stop()
            self._child = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _start(self) -> "_Child":
        self._child = child = _Child(find_r(), self._env)
        try:
            child.ask(("NULL", encode({})), _START_LIMIT)
        except RError as error:
            raise RNotFound(f"R did not start through rpy2. {_REMEDY}\n{error}") from None
        for code, values in self._preparations:
            self.run(code, timeout=_START_LIMIT, **values)
        return child


def find_r() -> Path:
    """The home of the R that the package itself would run, for rpy2 to embed."""
    if importlib.util.find_spec("rpy2") is None:
        raise RNotFound(f"The parity tests need rpy2, which is not installed. {_REMEDY}")
    command = [rscripts()[0], "--vanilla", "-e", "cat(R.home())"]
    return Path(subprocess.run(command, capture_output=True, text=True, timeout=60).stdout)


class _Child:
    """One run of ``r_child.py``. It ends when stopped, dropped, or left by its parent."""

    def __init__(self, home: Path, env: dict[str, str]) -> None:
        folder = tempfile.mkdtemp(prefix="hypernets-r-")
        self._log = Path(folder, "output.txt")
        libraries = filter(None, [str(home / "lib"), os.environ.get("LD_LIBRARY_PATH")])
        settings = {
            "R_HOME": str(home),
            "LD_LIBRARY_PATH": os.pathsep.join(libraries),
            "LC_ALL": "C.UTF-8" if sys.platform == "linux" else "en_US.UTF-8",
            "LANGUAGE": "en",
            "TMPDIR": folder,  # A killed R cannot remove its own temporary files.
        }
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-P", Path(__file__).with_name("r_child.py")],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                env=os.environ | settings | env,
                start_new_session=True,  # Ctrl-C is the parent's to handle.
            )
        self.stop = weakref.finalize(self, _stop, self._process, folder)
        self._replies: queue.SimpleQueue[Any] = queue.SimpleQueue()
        pipes = self._process.stdout, self._replies
        threading.Thread(target=_collect, name="hypernets-py R", args=pipes, daemon=True).start()

    def ask(self, request: Any, timeout: float) -> Any:
        assert self._process.stdin is not None
        with contextlib.suppress(BrokenPipeError):  # A dead child is reported below.
            pickle.dump(request, self._process.stdin, protocol=5)
            self._process.stdin.flush()
        try:
            reply = self._replies.get(timeout=min(timeout, threading.TIMEOUT_MAX))
        except queue.Empty:
            raise RTimeout(
                f"R was stopped after {timeout:g} s. Allow it longer, or give it less to do."
            ) from None
        if reply is None:
            last_lines = self._log.read_text(errors="replace").splitlines()[-3:]
            raise RError("\n".join(["R's process ended.", *last_lines]))
        return reply


def _collect(source: IO[bytes], replies: "queue.SimpleQueue[Any]") -> None:
    with source, contextlib.suppress(EOFError, pickle.UnpicklingError):
        while True:
            replies.put(pickle.load(source))
    replies.put(None)


def _stop(process: "subprocess.Popen[bytes]", folder: str) -> None:
    process.kill()
    process.wait()
    assert process.stdin is not None
    with contextlib.suppress(BrokenPipeError):
        process.stdin.close()
    shutil.rmtree(folder, ignore_errors=True)
