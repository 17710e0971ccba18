"""The report in a real browser: Firefox as run.py installs it, or else Chromium."""

import os
import re
import shutil
import warnings
from pathlib import Path

import pandas as pd
import pytest
from selenium import webdriver

import hypernets_py as hn

MARKUP = [
    "<script>document.title = 'run'</script>",
    "<img src=x onerror=\"document.title = 'run'\">",
    "</code></pre></bdi><b id=planted>{{ 7 * 7 }} &amp; $x$",
]
TITLE = "</title><i id=planted>Notes & queries"


def firefox(driver):
    options, prefix, environment = webdriver.FirefoxOptions(), Path(driver).parents[1], None
    options.add_argument("-headless")
    options.set_preference("network.manage-offline-status", False)
    if (binary := prefix / "bin/FirefoxApp/firefox").exists():  # conda-forge's layout.
        options.binary_location = str(binary)
        environment = os.environ | {"LD_LIBRARY_PATH": str(prefix / "lib")}
    return webdriver.Firefox(options, webdriver.FirefoxService(driver, env=environment))


def chromium(driver):
    options = webdriver.ChromeOptions()
    for flag in ("headless", "disable-gpu", "disable-quic", "disable-component-update"):
        options.add_argument(f"--{flag}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # It does not start as root otherwise.
        options.add_argument("--no-sandbox")
    return webdriver.Chrome(options, webdriver.ChromeService(driver))


@pytest.fixture(scope="module")
def browser(request):
    for name, start in (("geckodriver", firefox), ("chromedriver", chromium)):
        if driver := shutil.which(name):
            with start(driver) as started:
                yield started
            return
    stop = pytest.skip if request.config.getoption("without_r") else pytest.fail
    stop("Neither geckodriver nor chromedriver is on PATH; `python run.py test` installs one.")


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    """A report with markup wherever a user's text can go, for texts and for memberships."""
    folder, corpus = tmp_path_factory.mktemp("pages"), hn.demo_corpus()
    marks = [MARKUP[row % 3] for row in range(len(corpus))]
    ids = [f"{mark}{'W' * 80}{row}" for row, mark in enumerate(marks)]
    texts = [f"{mark} {text}" for mark, text in zip(marks, corpus["text"], strict=True)]
    table = pd.DataFrame({"doc": [*ids, MARKUP[2]], MARKUP[0]: [*texts, "zxq"]})
    table.to_csv(file := folder / "a&lt;b'.csv", index=False)
    memberships = pd.DataFrame({"who": ids * 2, "what": [*marks, *corpus["theme"] + "\a東京"]})
    stop_words = [*hn.stop_words_en(), *re.findall("[a-z]+", " ".join(MARKUP)), MARKUP[1]]
    common = {"k": [3, 4, 6], "n_boot": 10, "title": TITLE}
    with warnings.catch_warnings(action="ignore", category=hn.HypernetsWarning):
        common["n_clusters"] = 4
        hn.report(file, folder / "texts.html", id="doc", stop_words=stop_words, **common)
        hn.report(memberships, folder / "members.html", actor="who", group="what", **common)
    return folder


@pytest.mark.parametrize("name", ["texts", "members"])
def test_markup_is_shown_and_not_run(browser, reports, name):
    # The page's policy would stop a script by itself. The escaping must not need it.
    page = (reports / f"{name}.html").read_text(encoding="utf-8")
    page, n_policies = re.subn('<meta http-equiv="Content-Security-Policy".*', "", page)
    assert n_policies == 1
    (unguarded := reports / "unguarded.html").write_text(page, encoding="utf-8")
    browser.get(unguarded.as_uri())

    assert browser.title == TITLE
    assert browser.find_elements("css selector", "script, #planted, [onerror]") == []
    names = " ".join(node.text for node in browser.find_elements("css selector", ".name"))
    assert all(mark in names for mark in MARKUP)
    if name == "texts":
        excerpts = browser.find_elements("css selector", ".examples p")
        assert any(node.text.startswith(tuple(MARKUP)) for node in excerpts)
        assert MARKUP[2] in browser.find_element("id", "dropped").text
        assert MARKUP[1][:10] in browser.find_element("id", "python-code").text


@pytest.mark.parametrize("name", ["texts", "members"])
def test_every_plot_is_drawn_and_nothing_is_fetched(browser, reports, name):
    browser.get((reports / f"{name}.html").as_uri())
    widths = browser.execute_script("return [...document.images].map(image => image.naturalWidth)")
    assert len(widths) == 4
    assert min(widths) > 300
    fetched = "return performance.getEntriesByType('resource').map(entry => entry.name)"
    assert [url for url in browser.execute_script(fetched) if not url.startswith("data:")] == []


@pytest.mark.parametrize(("width", "columns"), [(360, 1), (1200, 2)])
def test_the_page_fits_the_screen(browser, reports, width, columns):
    # A frame can be narrower than the narrowest window.
    frame = f'<iframe src="texts.html" width="{width}" height="700"></iframe>'
    (framed := reports / "framed.html").write_text(frame)
    browser.get(framed.as_uri())
    browser.switch_to.frame(0)
    overflow = "const page = document.documentElement; return page.scrollWidth - page.clientWidth"
    assert browser.execute_script(overflow) == 0
    assert len({image.rect["x"] for image in browser.find_elements("tag name", "img")}) == columns
    assert browser.find_element("css selector", "#finding h2").rect["y"] < 250
