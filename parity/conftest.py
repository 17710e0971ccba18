"""The parity tiers, and the R sessions that they use.

A test's tier follows from the fixture that it asks for, unless it has a `tierN` marker:

1. none: recorded results.
2. `r`: live base R and the packages on conda-forge.
3. `reference`, `witness`: live ``r_reference``.
4. `witness` again, as the real hypergraphs, wherever that is installed.
"""

import collections
import functools

import pytest

from hypernets_py.errors import RNotFound
from parity.r_process import RProcess

TIERS = {
    "tier1": "recorded results",
    "tier2": "live base R and fpc",
    "tier3": "live r_reference",
    "tier4": "the real hypergraphs",
}
PACKAGES = ("fpc", "cluster", "Matrix", "RSpectra", "tm", "ca", "hypergraphs")


def _session():
    # Idle BLAS threads spin, which slows the other test process.
    return RProcess(timeout=120, env={"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"})


@functools.cache
def _versions():
    """The versions of R and of those `PACKAGES` that it has; empty without R."""
    try:
        with _session() as r:
            found = {name: r.package_version(name) for name in PACKAGES}
            return {"R": r.version()} | {name: found[name] for name in found if found[name]}
    except RNotFound:
        return {}


def _with_defaults(session):
    """Undo what an earlier test may have changed. Without R this fails the test, on purpose."""
    session.run('RNGkind("default", "default", "default"); icuSetCollate(locale = "root")')
    session.run('options(r_reference.order = "code point")')
    return session


@pytest.fixture(scope="session")
def _sessions():
    """One R session for the stand-ins and one for the real package, each started on first use."""
    sessions = collections.defaultdict(_session)
    yield sessions
    for session in sessions.values():
        session.close()


@pytest.fixture
def r(_sessions):
    """A live `RProcess` with R's default generator and ICU's root collation."""
    return _with_defaults(_sessions["stand-ins"])


@pytest.fixture
def reference(r):
    """A function that attaches a package from ``r_reference`` to `r`, and returns `r`."""

    def load(package):
        if f"r_reference:{package}" not in r.run("search()"):
            r.load(package, real=False)
        return r

    return load


@pytest.fixture
def witness(request, reference, _sessions):
    """R with hypergraphs attached: ``r_reference``, then the real package if it is installed."""
    if request.param == "r_reference":
        return reference("hypergraphs")
    session = _with_defaults(_sessions["real"])
    if "package:hypergraphs" not in session.run("search()"):
        session.load("hypergraphs", real=True)
    return session


def pytest_generate_tests(metafunc):
    if "witness" in metafunc.fixturenames:
        witnesses = [pytest.param("r_reference", marks=pytest.mark.tier3)]
        if not metafunc.config.getoption("without_r") and "hypergraphs" in _versions():
            witnesses.append(pytest.param("hypergraphs", marks=pytest.mark.tier4))
        metafunc.parametrize("witness", witnesses, indirect=True)


def _tier(item):
    marked = [marker.name for marker in item.iter_markers() if marker.name in TIERS]
    fixtures = getattr(item, "fixturenames", ())
    implied = "tier3" if "reference" in fixtures else "tier2" if "r" in fixtures else "tier1"
    return marked[0] if marked else implied


@pytest.hookimpl(tryfirst=True)  # Before `-m` selects by marker.
def pytest_collection_modifyitems(config, items):
    left_out = set()
    for item in items:
        if item.path.is_relative_to(config.rootpath / "parity"):
            item.add_marker(tier := _tier(item))
            item.user_properties.append(("tier", tier))
            if tier != "tier1" and config.getoption("without_r"):
                left_out.add(item)
        if item.get_closest_marker("sweep") and not config.getoption("sweep"):
            left_out.add(item)
    config.hook.pytest_deselected(items=list(left_out))
    items[:] = [item for item in items if item not in left_out]


@pytest.fixture(autouse=True)
def _count_examples(request, monkeypatch):
    """In a sweep, count the generated cases of a test against R that ran to their end."""
    handle = getattr(getattr(request, "function", None), "hypothesis", None)
    if handle is None or not request.config.getoption("sweep") or _tier(request.node) == "tier1":
        yield
        return
    test, count = handle.inner_test, collections.Counter()

    @functools.wraps(test)
    def counted(*arguments, **named):
        test(*arguments, **named)
        count[f"generated cases that pass in {request.path.name}"] += 1

    monkeypatch.setattr(handle, "inner_test", counted)
    yield
    request.node.user_properties.append(("swept", dict(count)))


def pytest_terminal_summary(terminalreporter, config):
    outcomes = collections.defaultdict(collections.Counter)
    swept = collections.Counter()
    for outcome in ("passed", "failed", "error", "skipped", "xfailed"):
        for report in terminalreporter.stats.get(outcome, []):
            properties = dict(getattr(report, "user_properties", []))
            if "tier" in properties:
                outcomes[properties["tier"]][outcome] += 1
                swept.update(properties.get("swept", {}))
    if not outcomes:
        return
    without_r = config.getoption("without_r")
    versions = _versions() if outcomes.keys() - {"tier1"} else {}
    terminalreporter.section("parity with R")
    for tier, title in TIERS.items():
        counts = ", ".join(f"{n} {outcome}" for outcome, n in outcomes[tier].items())
        if without_r and tier != "tier1":
            counts = "left out by --without-r"
        elif tier == "tier4" and versions and "hypergraphs" not in versions:
            counts = "not run, as it is not installed"
        terminalreporter.line(f"Tier {tier[-1]}, {title}: {counts or 'none selected'}")
    if versions:
        terminalreporter.line(", ".join(f"{name} {number}" for name, number in versions.items()))
    for report in terminalreporter.stats.get("", []):  # A fixture counts as it is torn down.
        if getattr(report, "when", "") == "teardown" and "test_sweep" not in report.nodeid:
            swept.update(dict(report.user_properties).get("swept", {}))
    if swept:
        terminalreporter.line(f"Sweep: {swept.total():,} comparisons in all")
    for what, count in swept.items():
        terminalreporter.line(f"Sweep: {count:,} {what}")
