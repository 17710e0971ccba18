import pytest

import hypernets_py as hn

SCRIPT = "<script>alert(1)</script>"


def test_a_tree_page_keeps_text_as_text_and_leaves_the_metadata_out(tmp_path):
    texts = hn.demo_corpus()[["doc", "text"]]
    texts["doc"] = SCRIPT + texts["doc"]
    tree = hn.corpus_clust(hn.corpus_dtm(texts, column="text", id="doc"))
    found = hn.create_clusters(tree, 4)
    page = hn.write_page(found, out=tmp_path / "tree.html").read_text("utf-8")
    assert (SCRIPT in page, "&lt;script&gt;" in page, page.count("<img")) == (False, True, 2)
    assert "<h2>Meta</h2>" not in page


def test_the_pages_of_the_audits_open_with_their_verdicts(arrests, tmp_path):
    check = hn.verify(hn.pam, arrests, 3, against=[1] * 50)
    found = hn.fragility(hn.pam, arrests, 3, repeats=1)
    for findings, n_pictures in ((check, 0), (found, 1)):
        page = hn.write_page(findings, out=tmp_path / "audit.html").read_text("utf-8")
        assert f"<h2>{repr(findings).split()[0]}" in page
        assert page.count("<img") == n_pictures
    with pytest.raises(hn.BadInput, match=r"\.html file"):
        hn.write_page(check, out=tmp_path / "audit.pdf")
