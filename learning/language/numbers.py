"""Numbers as they are said, so that digits and words can be compared."""

import re
from decimal import Decimal
from functools import cache

from unicode_rbnf import RbnfEngine

_SIGN = re.compile(r"(?<!\w)(?:[-\N{MINUS SIGN}\N{EN DASH}]|negative )(?=\.?\d)", re.IGNORECASE)
_DIGITS = re.compile(r"(\d{1,3}(?:,\d{3}){1,2}(?!\d)|\d{1,9}|(?<![\w.])(?=\.\d))(?:[.,](\d{1,9}))?")


@cache
def _speller() -> RbnfEngine:
    return RbnfEngine.for_language("en")


def _in_words(number: int | str) -> str:
    return _speller().format_number(Decimal(number)).text.replace("-", " ").replace(",", "")


def _spell(number: re.Match[str]) -> str:
    whole = _in_words(number[1].replace(",", "") or 0)
    decimals = (number[2] or "").rstrip("0")
    return " ".join([whole, "point", *map(_in_words, decimals)]) if decimals else whole


def signs_spelled(text: str) -> str:
    """A minus sign becomes a word, so that it is not dropped with the punctuation."""
    return _SIGN.sub("minus ", text)


def spelled(text: str) -> str:
    """With numbers as words."""
    text = re.sub(r"(?<=\d)[ -]?oz\b", " ounce", text)
    return _DIGITS.sub(_spell, signs_spelled(text))


@cache
def _number_pattern() -> re.Pattern[str]:
    named = (*range(20), *range(20, 101, 10), 10**3, 10**6)
    word = rf"(?:{'|'.join(sorted({word for number in named for word in _in_words(number).split()}))})\b"
    return re.compile(rf"\b(?:minus )?{word}(?: (?:point )?{word})*")


def numbers_in(text: str) -> set[str]:
    """Each in one standard wording, such as "minus eighteen" or "twenty point three"."""
    apart = re.sub(r"(?<=\d)(?=[^\W\d])", " ", text)
    words = " ".join(re.findall(r"[^\W_]+", spelled(apart).casefold()))
    words = re.sub(r"\ba (?=hundred|thousand)", "one ", words)
    words = words.replace(" and a half", " point five").replace("negative ", "minus ")
    words = re.sub(r"\b(hundred|thousand) and\b", r"\1", words)
    return set(_number_pattern().findall(words))
