"""Words in other scripts, stop lists, and counts in place of texts."""

import random
import subprocess
import sys
import unicodedata

import pandas as pd
import pytest

import hypernets_py as hn
from hypernets_py.analysis.calls import Call
from hypernets_py.ports.hypergraphs.vocabulary import split_words
from hypernets_py.ports.word_rules import cuts_as_r
from hypernets_py.readers.words import read_stop_words


def words(text, lowercase=True, tokens="unicode"):
    cut, _ = split_words([text], lowercase, tokens)
    return " ".join(cut.words[code] for code in cut.codes)


def loose(text):
    return unicodedata.normalize("NFD", text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("स्कूल, स्वास्थ्य", "स्कूल स्वास्थ्य"),
        ("தமிழ் நாடு", "தமிழ் நாடு"),
        (loose("Résumé l’été İz Việt 한국"), "résumé l'été iz việt 한국"),
        ("می\u200cخواهم\u200c ශ්\u200dරී അവന്\u200d", "می\u200cخواهم ශ්\u200dරී അവന്\u200d"),
        ("Auf\u200clage Sil\xadbe", "auflage silbe"),
        ("❤\ufe0f'tis 👩\u200d🔬 1\ufe0f\u20e3go \u0301", "tis go"),
        ("我喜欢吃苹果和香蕉", "我 喜欢 吃 苹果 和 香蕉"),
        ("銀行的利率iPhone市場's", "銀行 的 利率 iphone 市場 s"),
        (loose("大学でコンピューターを勉強"), "大学 で コンピューター を 勉強"),
        ("𠮷の人々\U00031350", "𠮷 の 人々 \U00031350"),
        ("ฉันชอบกินข้าว", "ฉัน ชอบ กิน ข้าว"),
        ("ຂ້ອຍມັກ ខ្ញុំចូលចិត្ត ကျွန်တော်တယ်", "ຂ້ອຍ ມັກ ខ្ញុំ ចូលចិត្ត ကျွန်တော် တယ်"),
    ],
)
def test_words_are_whole(text, expected):
    assert words(text) == expected


def test_r_cuts_on_request():
    assert words(loose("résumé स्कूल 股票市场"), tokens="r") == "re sume स कूल 股票市场"
    with pytest.raises(hn.BadInput, match="`tokens`"):
        hn.text_hypergraph(["a"], tokens="icu")


def test_a_fresh_process_cuts_the_same():
    code = (
        "from hypernets_py.ports.base.scripts import words_in as w; t = ['\\u30fc\\u30fc\\u3067']"
    )
    code += "; first = w(t); w(['\\u5927\\u5b66']); assert first == w(t)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_filters_see_the_same_forms():
    options = {"stop_words": [loose("déjà"), "影响"], "min_chars": 4}
    assert list(hn.text_hypergraph([loose("déjà été café")], **options).hyperedges) == ["café"]
    options["min_chars"] = 2
    assert list(hn.text_hypergraph(["的利率影响"], **options).hyperedges) == ["利率"]
    assert hn.clean_text(loose("déjà 的利率影响市场 स्कूल é9"), **options) == "利率 市场 स्कूल 9"
    assert hn.clean_text("股票市场 स्कूल", min_chars=2, min_content=1) == "股票市场 स्कूल"
    assert hn.clean_text("❤\ufe0fa ore", min_chars=2) == "❤\ufe0f ore"
    assert hn.clean_text("स्कूल", min_chars=2, tokens="r") == "्कूल"


def test_sentences_end_in_every_script():
    texts = {"a": "股票市场。❤\ufe0f银行利率！", "b": "स्कूल है। घर"}
    table = hn.hg_get(hn.text_hypergraph(texts, construction="sentence"), "sentences")
    assert table["edge"].tolist() == ["a#1", "a#2", "b#1", "b#2"]
    assert table["n_tokens"].tolist() == [2, 2, 2, 1]


def test_corpus_dtm_cuts_alike():
    texts = ["猫和2011年股票市场", f"{loose('café')} café Sil\xadbe x"]
    dtm = hn.corpus_dtm(texts, "zh", stopwords=["和", "年"])
    assert dtm.to_frame().sum().to_dict() == {"café": 2, "silbe": 1, "市场": 1, "猫": 1, "股票": 1}
    assert "猫和年股票市场" in hn.corpus_dtm(texts, tokens="r").terms


def test_corpus_dtm_spells_out_a_stop_list_that_r_lacks():
    dtm = hn.corpus_dtm(["les maisons et la maison"], "French", stopwords=True)
    assert dtm.terms == ["maison"]
    assert dtm.call.arguments["stopwords"] == hn.stop_words("fr")


def test_cuts_as_r_says_whether_the_results_are_equal():
    pieces = [
        "ore",
        "É",
        "e\u0301",
        "स्कूल",
        "घर",
        "股票",
        "市场",
        "猫",
        "❤\ufe0f",
        "\xad",
        "'",
        "।",
        "7",
    ]
    pieces += [" ", ". "] * 5
    rng, seen = random.Random(1), set()
    builders = [
        (lambda x, **rule: hn.corpus_dtm(x, stemming=False, **rule), lambda r: r.to_frame()),
        (hn.text_hypergraph, hn.hg_get),
        (lambda x, **rule: hn.text_hypergraph(x, construction="sentence", **rule), hn.hg_get),
    ]
    for _ in range(60):
        texts = ["tin " + "".join(rng.choices(pieces, k=3)) for _ in range(2)]
        for build, table in builders:
            ours, theirs = build(texts), build(texts, tokens="r")
            assert cuts_as_r(ours) == table(ours).equals(table(theirs)), texts
            assert cuts_as_r(theirs)
            seen.add(cuts_as_r(ours))
    assert seen == {True, False}
    assert not cuts_as_r(Call(hn.text_hypergraph, ["股票市场"]))
    assert not cuts_as_r(hn.hg_subset(hn.text_hypergraph(["股票市场"]), size=1))


def test_stop_lists():
    examples = {"da": "og", "nl": "het", "fi": "ja", "fr": "les", "de": "und", "hu": "és"}
    examples |= {"it": "che", "no": "og", "pt": "não", "ru": "и", "es": "los", "sv": "och"}
    examples |= {"Chinese": "的", "ja": "の", "TH": "และ", "hi": "और"}
    for language, word in examples.items():
        assert word in hn.stop_words(language)
    assert hn.stop_words("English") == hn.stop_words_en()
    with pytest.raises(hn.BadInput, match="no stop list for the language 'Elvish'"):
        hn.stop_words("Elvish")
    with pytest.warns(hn.HypernetsWarning, match="that one word"):
        hn.text_hypergraph(["de la"], stop_words="de")


def test_stop_lists_on_the_command_line():
    assert read_stop_words("de") == read_stop_words("German") == hn.stop_words("de")
    assert read_stop_words("german,dpa") == [*hn.stop_words("de"), "dpa"]
    assert read_stop_words("en,de") == [*hn.stop_words_en(), "de"]
    assert read_stop_words("de,") == read_stop_words(",de") == ["de"]
    with pytest.warns(hn.HypernetsWarning, match="'italian'"):
        assert read_stop_words("it,is") == ["it", "is"]


@pytest.mark.parametrize("options", [{}, {"nodes": "word", "weight": "tfidf"}, {"max_words": 2}])
def test_counts_give_the_hypergraph_of_their_texts(options):
    texts = pd.DataFrame(
        {"doc": [*"cab"], "text": ["tin ore tin", "the", "rye ore"], "n": [1, 2, 3]}
    )
    counts = [[2, 0, 1, 0, 0], [0, 1, 0, 0, 0], [0, 0, 1, 0, 1]]
    terms = ["tin", "the", "ore", "unused", "rye"]
    dtm = hn.DocumentTermMatrix(counts, texts["doc"], terms, meta=texts[["n"]])
    with pytest.warns(hn.HypernetsWarning, match="Dropped 1"):
        ours = hn.text_hypergraph(dtm, stop_words=["the"], **options)
        theirs = hn.text_hypergraph(texts, "text", "doc", stop_words=["the"], **options)
    for what in ("weights", "documents", "vocabulary"):
        pd.testing.assert_frame_equal(hn.hg_get(ours, what), hn.hg_get(theirs, what))
    assert dtm.counts.toarray().tolist() == counts
    assert not cuts_as_r(ours)
    with pytest.raises(hn.BadInput, match="needs the texts"):
        hn.text_hypergraph(dtm, construction="window")
