"""The words that a template adds to a sentence.

A dump's templates are mostly Lua programs, so they are not run. The common ones are known by name.
"""

import re
from collections.abc import Callable

from altlexdb.readers.wikitext_quantities import coordinates, date, fraction, grouped, measurement, value
from altlexdb.readers.wikitext_tags import literal, superscript

Named = dict[str, str]
Rule = Callable[[list[str], Named], str]

SILENT = re.compile(
    r"ipa|respell|pronunc|audio|cit[ae]|sfn|efn|ref|harv(?!txt)|note|r$|rp$|cn$|fact$|flagicon"
    r"|anchor|legend|infobox|main|see ?also|further|inflation|isbn|issn|doi|webarchive|dead link"
    r"|clarify|dubious|#|.* (icon|needed)$|.*[- ]inline$|in lang|color box"
)
LANGUAGE = re.compile(r"lang-.+|script/.+|en|de|fr|la|el|ru|es|it|pt|nl")


def _format(pattern: str) -> Rule:
    """Fill a pattern with the positional arguments; missing ones are empty."""
    return lambda arguments, _: pattern.format(*arguments, "", "", "")


def _last(arguments: list[str], named: Named) -> str:
    return arguments[-1] if arguments else named.get("text", "")


def _as_of(arguments: list[str], named: Named) -> str:
    words = "since" if "since" in named else "as of"
    opening = "" if "bare" in named else words if "lc" in named else words.capitalize()
    return named.get("alt") or f"{opening} {date(arguments, named)}{named.get('post', '')}"


def _japanese(arguments: list[str], _: Named) -> str:
    first, *others = [argument for argument in arguments[:3] if argument] or [""]
    return f"{first} ({', '.join(others)})" if others else first


def _quotation(arguments: list[str], named: Named) -> str:
    return f"\n\n{named.get('text') or named.get('quote') or ''.join(arguments[:1])}\n\n"


def _foreign_link(arguments: list[str], named: Named) -> str:
    # The older form of the template has the language code first.
    titles = arguments[1:] if arguments and re.fullmatch("[a-z]{2}", arguments[0]) else arguments
    return named.get("lt") or named.get("label") or "".join(titles[:1])


def _chinese(arguments: list[str], named: Named) -> str:
    return ", ".join(arguments[:1] or [named[key] for key in "cstp" if key in named])


def _ship(prefix: str) -> Rule:
    return _format(prefix + " {0}")


RULES_BY_NAMES: dict[str, Rule] = {
    "convert": measurement,
    "cvt": lambda arguments, named: measurement(arguments, {"abbr": "on"} | named),
    "formatnum|format price": lambda arguments, _: grouped("".join(arguments[:1])),
    "val": value,
    "coord": coordinates,
    "frac|sfrac|fraction|分数": lambda arguments, _: fraction(arguments),
    "e|x10^": lambda arguments, _: "×10" + superscript("".join(arguments[:1])),
    "10^": lambda arguments, _: "10" + superscript("".join(arguments[:1])),
    "sup": lambda arguments, _: superscript("".join(arguments[:1])),
    "birth date|death date|birth date and age|death date and age|start date|end date|dts": date,
    "as of|asof": _as_of,
    "lang|langx|rtl-lang|lang2|script|color|font color|fontcolor": _format("{1}"),
    "transl|transliteration|resize|linktext|fontsize|font|wikt": _last,
    "nihongo|nihongo2|nihongo3": _japanese,
    "zh|lang-zh": _chinese,
    "ill|ill2|illm|interlanguage link|interlanguage link multi|仮リンク|ilq": _foreign_link,
    "quote|blockquote|quotation|cquote|bquote|squote": _quotation,
    "chem|chem2": lambda arguments, _: "".join(arguments),
    "nowrap|nobr|small|smaller|big|large|larger|midsize|sc|smallcaps|small caps|em|strong|var|mvar"
    "|math|sub|abbr|tooltip|unicode|nobold|noitalic|vanchor|visible anchor|date|not a typo|code"
    "|flag|flagcountry|nastaliq|nq|polytonic|keypress|citation needed span|ruby|ルビ"
    "|要出典範囲|いつ範囲|疑問点範囲|独自研究範囲|誰範囲|jis2004フォント|補助漢字フォント"
    "|inline-block|lc|uc|lcfirst|ucfirst": _format("{0}"),
    "sic": _format("{0}{1}"),
    "読み仮名|読み仮名 ruby不使用": _format("{0}（{1}）"),
    "angbr|vr": _format("⟨{0}⟩"),
    "circa|c.|ca": _format("c. {0}"),
    "floruit|fl.": _format("fl. {0}"),
    "us$|usd": _format("US${0}"),
    "gbp": _format("£{0}"),
    "euro|eur|€": _format("€{0}"),
    "oldstyledate": _format("{0} {1}"),
    "nuclide|nuclide2": _format("{0}-{1}"),
    "harvtxt": _format("{0} ({1})"),
    "bibleref|bibleverse|sortname|ship": _format("{0} {1}"),
    "nbsp|spaces|sp|thinsp|space": _format(" "),
    "ndash|en dash|--": _format("–"),
    "mdash|mdashb|em dash": _format("—"),
    "snd|snds|spnd|spaced ndash|spaced en dash": _format(" – "),
    "·|dot|middot": _format(" · "),
    "'|`": _format(literal("'")),
    "'s": _format(literal("'s")),
    "' \"": _format(literal("'\"")),
    "\" '": _format(literal("\"'")),
    '-"': _format('"'),
    "=": _format(literal("=")),
    "!": _format("|"),
    "pi": _format("π"),
    "eqm": _format("⇌"),
    "co2": _format("CO2"),
    "h2o": _format("H2O"),
} | {prefix.lower(): _ship(prefix) for prefix in ("USS", "HMS", "HMAS", "RMS", "SS", "MV", "SMS")}
RULES = {name: rule for names, rule in RULES_BY_NAMES.items() for name in names.split("|")}


def template_words(name: str, positional: list[str], named: Named, preceding: str) -> str:
    """What a template shows, given the last two characters before it."""
    name, colon, first = name.strip().partition(":")
    if name.lower() == "template":
        name, colon = first, ""
    name = name.replace("_", " ").lower()
    arguments = [argument.strip() for argument in ([first] if colon else []) + positional]
    while str(len(arguments) + 1) in named:
        arguments.append(named[str(len(arguments) + 1)])
    if rule := RULES.get(name):
        return rule(arguments, named)
    if not arguments or SILENT.match(name):
        return ""
    if LANGUAGE.fullmatch(name):
        return arguments[0]
    # Notes cling to the word before them. A template that stands where a word would is a word.
    stands_for_word = len(preceding) == 2 and preceding[0].isalnum() and preceding[1] == " "
    return arguments[0] if stands_for_word and "\n" not in arguments[0] else ""
