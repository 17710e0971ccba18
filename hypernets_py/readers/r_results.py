"""An R result with all of its parts, whatever its class, for comparing it with ours."""

from typing import Any

from .r_classes import convert, kind_of
from .r_nodes import Node

# The attributes that `convert` builds into the value.
_SHAPE = {"names", "dim", "dimnames", "class", "levels", "tzone"}


def plain(node: Node) -> Any:
    """Lists as dicts or lists, and the rest as `convert` gives it.

    A vector or matrix with further attributes is a dict of them, with itself under ``values``.
    """
    kind = kind_of(node)
    if kind in ("data.frame", "DocumentTermMatrix") or node.values is None:
        return convert(node)
    if node.type in ("list", "pairlist"):
        parts, names = [plain(part) for part in node.values], node.attribute("names")
        if names is None:
            return parts
        is_own = [bool(name) and names.count(name) == 1 for name in names]
        return {
            name if own else f"{name or ''}{place}": part
            for place, (name, own, part) in enumerate(zip(names, is_own, parts, strict=True), 1)
        }
    bare = Node(node.type, node.values)
    if kind != "dist":
        bare.attributes = {name: part for name, part in node.attributes.items() if name in _SHAPE}
    value = convert(bare)
    others = {name: plain(part) for name, part in node.attributes.items() if name not in _SHAPE}
    return {"values": value} | others if others else value
