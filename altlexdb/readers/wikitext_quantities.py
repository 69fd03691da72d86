"""The words of templates that print numbers, measurements and dates."""

import re

from altlexdb.readers.wikitext_tags import superscript

UNIT_NAMES = {
    "km": "kilometre", "m": "metre", "cm": "centimetre", "mm": "millimetre", "mi": "mile",
    "ft": "foot", "in": "inch", "yd": "yard", "nmi": "nautical mile", "ly": "light-year",
    "km2": "square kilometre", "sqkm": "square kilometre", "m2": "square metre",
    "sqmi": "square mile", "mi2": "square mile", "sqft": "square foot", "ha": "hectare",
    "acre": "acre", "m3": "cubic metre", "km3": "cubic kilometre", "cuft": "cubic foot",
    "cumi": "cubic mile", "l": "litre", "L": "litre", "USgal": "US gallon", "oilbbl": "barrel",
    "impgal": "imperial gallon", "kg": "kilogram", "g": "gram", "lb": "pound", "oz": "ounce",
    "t": "tonne", "LT": "long ton", "ST": "short ton", "kn": "knot", "mph": "mile per hour",
    "km/h": "kilometre per hour", "m/s": "metre per second",
}  # fmt: skip
UNIT_SYMBOLS = {
    "C": "°C", "F": "°F", "C-change": "°C", "F-change": "°F", "km2": "km²", "m2": "m²", "m3": "m³",
    "sqmi": "sq mi", "sqft": "sq ft", "cuft": "cu ft", "PD/km2": "per km²", "PD/sqkm": "per km²",
    "PD/sqmi": "per sq mi",
}  # fmt: skip
PLURALS = {"foot": "feet", "inch": "inches"}
MAGNITUDES = {"e3": "thousand", "e6": "million", "e9": "billion"}
RANGES = {
    "-": "–", "–": "–", "to": " to ", "to(-)": " to ", "and": " and ", "and(-)": " and ",
    "or": " or ", "by": " by ", "x": " by ", "×": " × ", "+/-": " ± ", "±": " ± ", ",": ", ",
}  # fmt: skip
MONTHS = (
    "January", "February", "March", "April", "May", "June", "July", "August", "September",
    "October", "November", "December",
)  # fmt: skip
NUMBER = re.compile(r"[-−+]?[\d.,]*\d[\d.,/+e]*")


def grouped(number: str) -> str:
    """1234567.8 as 1,234,567.8."""
    return re.sub(r"(?<![\d.,])[1-9]\d{3,30}\b", lambda digits: f"{int(digits[0]):,}", number)


def measurement(arguments: list[str], named: dict[str, str]) -> str:
    """`convert`, in the author's own unit: the conversion in brackets repeats the fact."""
    words, rest = [], [*arguments[:12], "", ""]
    while NUMBER.fullmatch(rest[0]) and rest[1]:
        amount = grouped(rest.pop(0))
        while rest[0] in RANGES and rest[1]:
            amount += RANGES[rest.pop(0)] + grouped(rest.pop(0))
        words.append(_amount_of(amount, rest.pop(0), named))
        rest.append("")
    return " ".join(words or arguments[:2])


def _amount_of(amount: str, unit: str, named: dict[str, str]) -> str:
    if unit[:2] in MAGNITUDES:
        amount, unit = f"{amount} {MAGNITUDES[unit[:2]]}", unit[2:]
    if unit not in UNIT_NAMES or named.get("abbr") in ("on", "in"):
        return f"{amount} {UNIT_SYMBOLS.get(unit, unit)}"
    name = UNIT_NAMES[unit]
    if named.get("sp") == "us":
        name = name.replace("tre", "ter")
    if "on" in (named.get("adj"), named.get("sing")):
        return f"{amount} {name}".replace(" ", "-")
    if amount != "1":
        name = re.sub(r"\w+(?= per|$)", lambda noun: PLURALS.get(noun[0], f"{noun[0]}s"), name, count=1)
    return f"{amount} {name}"


def value(arguments: list[str], named: dict[str, str]) -> str:
    """`val`: a number with its uncertainty, power of ten and unit."""
    number = "±".join(arguments[:2]).replace("±(", "(")
    power = f"×10{superscript(named['e'])}" if "e" in named else ""
    return f"{number}{power} {named.get('u') or named.get('ul', '')}".strip()


def fraction(arguments: list[str]) -> str:
    """`frac`, which takes a denominator, a fraction or a mixed number."""
    if len(arguments) == 1:
        return f"1/{arguments[0]}"
    return " ".join([*arguments[:-2], "/".join(arguments[-2:])])


def date(arguments: list[str], named: dict[str, str]) -> str:
    """A year, month and day, of which the last two are optional."""
    year, month, day = [*arguments, "", "", ""][:3]
    if re.fullmatch(r"0?[1-9]|1[0-2]", month):
        month = MONTHS[int(month) - 1]
    day = day.lstrip("0")
    if day and (named.get("df", "").lower() == "us" or "mf" in named):
        return f"{month} {day}, {year}"
    return " ".join(filter(None, (day, month, year)))


def coordinates(arguments: list[str], named: dict[str, str]) -> str:
    """`coord`, unless it is shown only beside the title."""
    if named.get("display") in ("title", "t"):
        return ""
    parts = [argument for argument in arguments if argument and ":" not in argument]
    if len(parts) == 2:
        return ", ".join(parts)
    half = len(parts) // 2
    return " ".join(
        "".join(map(str.__add__, axis[:-1], "°′″")) + "".join(axis[-1:]) for axis in (parts[:half], parts[half:])
    )
