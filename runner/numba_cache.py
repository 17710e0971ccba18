"""Numba misses an edit to a kernel that another file's kernels call. This does not."""

import ast
import hashlib
import json


def drop_stale_code(cache, package):
    """Delete the compiled code of each file that imports, however indirectly, an edited kernel."""
    cache.mkdir(parents=True, exist_ok=True)
    record, now = cache / "sources.json", _digests(package)
    before = json.loads(record.read_text()) if record.exists() else {}
    record.unlink(missing_ok=True)
    # Code is filed under the name of its module, which several may share.
    stale = {name.rpartition("/")[2] for name in now if before.get(name) != now[name]}
    for file in list(cache.rglob("*.nb[ic]")):
        if f"{file.name.partition('.')[0]}.py" in stale:
            file.unlink()
    record.write_text(json.dumps(now))


def _digests(package):
    sources = {file: file.read_bytes() for file in package.rglob("*.py")}
    imports = {file: _imported(file, source) & sources.keys() for file, source in sources.items()}
    kernels = {file for file, source in sources.items() if b"kernel" in source}
    digests = {}
    for file in kernels:
        reached = new = {file}
        while new := set().union(*(imports[one] for one in new)) - reached:
            reached = reached | new
        text = b"".join(sources[one] for one in sorted(reached & kernels))
        digests[file.relative_to(package).as_posix()] = hashlib.sha256(text).hexdigest()
    return digests


def _imported(file, source):
    """The files that the relative imports at the top of a module might name."""
    paths = set()
    for node in ast.parse(source).body:
        if isinstance(node, ast.ImportFrom) and node.level:
            module = file.parents[node.level - 1].joinpath(*(node.module or "").split("."))
            paths |= {module, *(module / alias.name for alias in node.names)}
    return {path.with_suffix(".py") for path in paths} | {path / "__init__.py" for path in paths}
