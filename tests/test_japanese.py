import importlib.util

import pytest

import altlexdb
from altlexdb import AltlexError
from tests.test_brat import write

TEXT = "喫煙は　重い病気を引き起こす。彼は「危ない。」と言った。\r\n😀 雨で川が増水した"


@pytest.mark.extra
def test_tokens_bunsetsu_and_head_words(rows):
    write("p", {"a.txt": TEXT, "a.ann": "T1\tPRO 4 14\t重い病気を引き起こす\nT2\tPRO_BY 0 2\t喫煙\n"})
    altlexdb.ingest_brat("p", "c", expert=True, parse=True)
    assert rows("select text from sentences order by position") == [
        ("喫煙は　重い病気を引き起こす。",),
        ("彼は「危ない。」と言った。",),
        ("😀 雨で川が増水した",),
    ]
    assert all(TEXT[start:end] == text for start, end, text in rows("select start_char, end_char, text from tokens"))
    bunsetsu = (
        "select string_agg(text, '' order by position) from tokens where end_char <= 15 group by chunk order by chunk"
    )
    assert rows(bunsetsu) == [("喫煙は",), ("重い",), ("病気を",), ("引き起こす。",)]
    assert rows("select label, head_pos from head_word_tags order by 1") == [("PRO", "VERB"), ("PRO_BY", "NOUN")]


def test_without_the_extra_the_message_says_what_to_install(ingest, monkeypatch):
    find_spec = importlib.util.find_spec
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None if "ginza" in name else find_spec(name))
    with pytest.raises(AltlexError, match=r"\[ja\]"):
        ingest({"a": TEXT}, language="ja")
