import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from altlexdb.readers.wikitext import WikitextTooComplexError, plain_text

CASES = [
    ("'''Rain''' is ''wet'' and '''''cold'''''.", "Rain is wet and cold."),
    ("[[cloud]]s form [[Rain (weather)|rain]] in [[Star Wars: Andor]].", "clouds form rain in Star Wars: Andor."),
    ("See [[:Category:Rivers|rivers]] and [[wikt:flow|flow]].", "See rivers and flow."),
    ("[[File:A.jpg|thumb|A [[river]] in [[w:x|May]]]]It flows.\n[[Category:Rivers]]\n[[de:Fluss]]", "It flows."),
    ("A [http://example.org big site][https://example.org] fell.", "A big site fell."),
    ('It rose.<ref name="a">{{cite web|title=T}}</ref><ref name=a/> It fell.<REF>x</REF>', "It rose. It fell."),
    ("It<!-- not {{this}} --> rose\n<!-- note -->\nand fell.", "It rose and fell."),
    ("{{Infobox river\n| name = {{lang|fr|Loire}}\n| map = [[File:x.png]]\n}}\nIt flows.", "It flows."),
    ("Before.\n{| class=x\n|-\n| cell\nmore\n{|\n|inner\n|}\n|}\nAfter.", "Before.\n\nAfter."),
    ("Before.\n{| class=x\n! head\n|-\n| cell\n{{end}}\nAfter.", "Before.\n\nAfter."),
    ("Kinds:\n* one [[a|kind]]\n#: two\n; term", "Kinds:\n\none kind\n\ntwo\n\nterm"),
    ("Lead.\n== Use ==\nBody.\n==References==\n* A book\n==Sources==\nA spring.", "Lead.\n\nBody.\n\nA spring."),
    ("__NOTOC__A<br/>B <span style='x'>c</span> 10<sup>3</sup> m&nbsp;&amp; x < y", "A B c 10³ m & x < y"),
    ("Type <nowiki>{{x}} and [[y]] &amp; ''z''</nowiki> here.", "Type {{x}} and [[y]] & ''z'' here."),
    (
        "If <math>\\alpha > x</math>, <math>\\frac{a}{b}</math> grows.\n:<math>\\int x</math>",
        "If α > x, formula grows.",
    ),
    ("It is {{convert|1300|km|mi}} long.", "It is 1,300 kilometres long."),
    ("It is {{convert|5|to|10|ft|m}} or {{cvt|3|km2}} at {{convert|-5|C|F}}.", "It is 5 to 10 feet or 3 km² at -5 °C."),
    ("He is {{convert|6|ft|1|in|m}} tall.", "He is 6 feet 1 inch tall."),
    ("A {{convert|10|m|ft|adj=on|sp=us}} wall, {{convert|60|mph|0}}.", "A 10-meter wall, 60 miles per hour."),
    ("Some {{formatnum:1234567.5}} say {{lang|fr|''bon [[jour]]''}}.", "Some 1,234,567.5 say bon jour."),
    ("Paris ({{IPAc-en|p|a}}; {{lang-fr|Paris}}) and Rome ({{IPA|r}}) grew.", "Paris (Paris) and Rome grew."),
    ("{{As of|2010|5}}, {{nowrap|1=a = b}} held {{frac|1|1|2}} days.", "As of May 2010, a = b held 1 1/2 days."),
    ("Born {{birth date|1900|3|04}} in {{nihongo|Tokyo|東京}}.", "Born 4 March 1900 in Tokyo (東京)."),
    ("It is {{val|1.5|e=3|u=m}} from {{coord|1|2|N|3|4|E|type:city}}.", "It is 1.5×10³ m from 1°2′N 3°4′E."),
    ("It sank {{Rare ship|Wasa}} fast.{{Rare note|x}} It is {{sfn|Li|2000}} old.", "It sank Wasa fast. It is old."),
    ("{{読み仮名|雨|あめ}}は{{仮リンク|雲|en|Cloud}}から降る{{要出典|date=2020}}。", "雨（あめ）は雲から降る。"),
    ("An unclosed <ref>note and [[link.", "An unclosed note and link."),
]


@pytest.mark.parametrize(("wikitext", "expected"), CASES)
def test_plain_text(wikitext, expected):
    assert plain_text(wikitext) == expected


def test_lead_stops_at_the_first_real_heading():
    wikitext = "One.\n<!--\n== Hidden ==\n-->\n\nTwo.\n== History == <!-- c -->\nThree."
    assert plain_text(wikitext, lead_only=True) == "One.\n\nTwo."


@pytest.mark.parametrize("opening", ["{{a|", "[[a|", "{{{a|", "{{a|[[b|"])
def test_deep_nesting_is_refused(opening):
    with pytest.raises(WikitextTooComplexError):
        plain_text(opening * 5000)


def test_nesting_within_the_limit_is_read():
    assert plain_text("{{small|" * 30 + "word" + "}}" * 30) == "word"


PIECES = (
    "{{~}}~{{{~}}}~[[~]]~[~]~|~''~'''~<ref>~</ref>~<!--~-->~<b>~</b>~<math>~\n~\n*~\n;~:~\n==~==\n~=~ ~word~5~km~&amp;"
    "~{{convert~{{coord~{{frac~{{as of~{{val~{{nihongo~{{ill~{{formatnum:~File:~http://a.org~\n{|~\n|}~\n|-"
)


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES.split("~")), max_size=30).map("".join))
def test_any_markup_gives_clean_paragraphs(wikitext):
    text = plain_text(wikitext)
    assert not re.search(r"\{\{|\}\}|\[\[|\]\]|''|</?ref>|<!--|\n\n\n", text)
    assert text == text.strip()
