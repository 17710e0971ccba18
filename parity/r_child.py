"""The program that `RProcess` starts: it embeds R through rpy2 and answers requests.

It may run under another Python than its parent, so it imports nothing from this package. Nor
does it import NumPy, which loads the system's C++ library ahead of the newer one that R may need.
Values travel as the plain tuples that `r_values` describes.
"""

import importlib
import os
import pickle
import queue
import threading
from typing import IO, Any

# R's SEXPTYPE codes. Values of other types, such as functions, come back as NULL.
_KINDS = {10: "logical", 13: "integer", 14: "double", 16: "character", 19: "list", 25: "S4"}

_EVALUATE = """
function(code, values) {
  signalled <- list(warning = list(), message = list(), error = list())
  note <- function(kind, condition) {
    entry <- c(conditionMessage(condition), class(condition))
    signalled[[kind]] <<- c(signalled[[kind]], list(entry))
  }
  value <- tryCatch(
    withCallingHandlers(
      eval(parse(text = code, encoding = "UTF-8"), list2env(values, parent = globalenv())),
      warning = function(w) { note("warning", w); tryInvokeRestart("muffleWarning") },
      message = function(m) { note("message", m); tryInvokeRestart("muffleMessage") }
    ),
    error = function(e) { note("error", e); NULL }
  )
  c(list(value = value), signalled)
}
"""


def to_r(ri: Any, node: Any) -> Any:
    kind, cells, attributes = node
    if kind == "NULL":
        return ri.NULL
    if kind == "list":
        value = ri.ListSexpVector([to_r(ri, item) for item in cells])
    elif kind == "character":
        value = ri.StrSexpVector([ri.NA_Character if text is None else text for text in cells])
    else:
        size = 8 if kind == "double" else 4
        value = ri.baseenv["vector"](kind, len(cells) // size)
        if cells:
            _memory(value, kind)[:] = cells
    for name, attribute in attributes.items():
        value = ri.baseenv["attr<-"](value, name, to_r(ri, attribute))
    return value


def from_r(ri: Any, value: Any) -> Any:
    kind = _KINDS.get(int(value.typeof))
    cells: Any = None
    if kind == "list":
        cells = [from_r(ri, item) for item in ri.ListSexpVector(value)]
    elif kind == "character":
        texts = ri.baseenv["enc2utf8"](value)
        cells = [None if text is ri.NA_Character else text for text in texts]
    elif kind in ("double", "integer", "logical"):
        cells = bytes(_memory(value, kind)) if len(value) else b""
    elif kind != "S4":
        return "NULL", None, {}
    found = ri.baseenv["attributes"](value)
    names = [] if found is ri.NULL else found.do_slot("names")
    return kind, cells, {name: from_r(ri, found[i]) for i, name in enumerate(names)}


def _memory(vector: Any, kind: str) -> Any:
    """The bytes of a numeric or logical vector, in place."""
    from rpy2.rinterface_lib import openrlib

    start = {"double": openrlib.REAL, "integer": openrlib.INTEGER, "logical": openrlib.LOGICAL}
    n_bytes = len(vector) * (8 if kind == "double" else 4)
    return openrlib.ffi.buffer(start[kind](vector.__sexp__._cdata), n_bytes)


def listen(source: IO[bytes], requests: "queue.SimpleQueue[Any]") -> None:
    """Pass requests on, and end the process with its parent, even if R is in an endless loop."""
    try:
        while True:
            requests.put(pickle.load(source))
    finally:
        os._exit(0)


def main() -> None:
    source, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # R must neither read the requests nor print into the replies.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    requests: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=listen, args=(source, requests), daemon=True).start()

    ri: Any = importlib.import_module("rpy2.rinterface")  # This can print, and can fail.
    ri.embedded.set_initoptions(("rpy2", "--quiet", "--no-save", "--no-restore", "--no-init-file"))
    ri.initr()
    evaluate = ri.evalr(_EVALUATE)
    while True:
        code, values = requests.get()
        pickle.dump(from_r(ri, evaluate(code, to_r(ri, values))), replies, protocol=5)
        replies.flush()


if __name__ == "__main__":
    main()
