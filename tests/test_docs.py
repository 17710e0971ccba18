"""The manual is true: its examples run, and its links lead somewhere.

A page's examples run in order, in one namespace and one empty folder:

- a ``python`` block is run;
- a ``pycon`` block is run, and must print what it shows;
- in a ``console`` block, each ``$ hypernets-py`` line is run by the shell. It must succeed,
  unless it ends in a comment such as ``# exits with 1``.
"""

import doctest
import os
import pkgutil
import re
import subprocess
import sysconfig
import textwrap
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

import hypernets_py as hn
from hypernets_py.cli.main import NO_R

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
FENCE = re.compile(r"^([ ]*```+)(\w*)[^\n]*\n(.*?)^\1[ ]*$", re.MULTILINE | re.DOTALL)

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


@each_page
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    run_examples(page)


def run_examples(page):
    text, namespace = page.read_text(encoding="utf-8"), {"__name__": "__main__"}
    for fence in FENCE.finditer(text):
        language, code = fence[2], textwrap.dedent(fence[3])
        line = text.count("\n", 0, fence.start(3))
        if language == "python":
            exec(compile("\n" * line + code, page, "exec"), namespace)
        elif language == "pycon":
            run_session(code, namespace, page, line)
        elif language == "console":
            for command in re.findall(r"^\$ (hypernets-py (?:.*\\\n)*.*)", code, re.MULTILINE):
                run_command(command)


def run_session(code, namespace, page, line):
    session = doctest.DocTestParser().get_doctest(code, {}, page.name, str(page), line)
    session.globs = namespace
    runner = doctest.DebugRunner(
        verbose=False, optionflags=doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS
    )
    try:
        runner.run(session, clear_globs=False)
    except doctest.UnexpectedException as failure:
        raise failure.exc_info[1] from None
    except doctest.DocTestFailure as failure:
        example = failure.example
        where = f"{page.name}:{line + example.lineno + 1}: {example.source}"
        pytest.fail(f"{where}The page shows:\n{example.want}It printed:\n{failure.got}")


def run_command(command):
    done = subprocess.run(command, shell=True, capture_output=True, text=True)
    stated = re.search(r"# exits with (\d+)$", command)
    expected = int(stated[1]) if stated else 0
    if done.returncode == NO_R != expected:
        raise hn.RNotFound(done.stderr)
    assert done.returncode == expected, f"{command}\n{done.stdout}{done.stderr}"


def prose(page):
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    """The names that GitHub gives to a page's headings."""
    headings = re.findall(r"^#+ +(.*?) *$", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    for link in re.findall(r"(?:\]\(|^\[[^\]]+\]: +)([^)\s]+)", text, re.MULTILINE):
        url = urlsplit(link)
        target = page.parent / unquote(url.path) if url.path else page
        if url.scheme:
            continue
        if not target.exists() or (url.fragment and unquote(url.fragment) not in anchors(target)):
            yield link


@each_page
def test_links(page):
    assert list(broken_links(page)) == []


def test_the_reference_lists_each_public_name_once():
    paths = re.findall(r"^::: (\S+)", prose(ROOT / "docs" / "api.md"), re.MULTILINE)
    names = [path.rpartition(".")[2] for path in paths]
    assert sorted(names) == sorted(hn.__all__)
    for path, name in zip(paths, names, strict=True):
        assert pkgutil.resolve_name(path.removesuffix(f".{name}") + f":{name}") is getattr(hn, name)


@each_page
def test_the_names_in_the_text_exist(page):
    used = set(re.findall(r"\bhn\.(\w+)", page.read_text(encoding="utf-8")))
    assert used - {"widest_gap"} <= set(hn.__all__)  # That is the example of adding one.


@pytest.mark.parametrize("contents", ["README.md", "docs/index.md", "mkdocs.yml"])
def test_every_page_is_in_the_contents(contents):
    listed = set(re.findall(r"[\w-]+\.md", (ROOT / contents).read_text(encoding="utf-8")))
    assert {page.name for page in ROOT.glob("docs/*.md")} - listed <= {"index.md"}


@pytest.mark.parametrize(
    "block", ["python\nassert False", "pycon\n>>> 1 + 1\n3", "console\n$ hypernets-py nonsense"]
)
def test_a_wrong_example_is_noticed(block, tmp_path):
    (page := tmp_path / "page.md").write_text(f"Text.\n\n```{block}\n```\n")
    with pytest.raises((AssertionError, pytest.fail.Exception)):
        run_examples(page)


def test_a_wrong_link_is_noticed(tmp_path):
    (page := tmp_path / "page.md").write_text(
        "# The `k` rule\n[a](#the-k-rule) [b](page.md#other) [c](gone.md) [d](https://example.org)"
    )
    assert list(broken_links(page)) == ["page.md#other", "gone.md"]
