"""Dates as people and spreadsheets write them. Day and month are never guessed."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

from dateutil import parser

from app.importers.options import DateOrder

_NUMBER = re.compile(r"(\d{5}|\d{9,10}|\d{12,13})([.,]\d+)?")
_YEAR_LAST = re.compile(r"(\d\d?)([./-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)")
_YEAR_FIRST = re.compile(r"^(\d{4}) ?[年년./] ?(\d\d?) ?[月월./] ?(\d\d?)[日일.]?")
_NAMED_OFFSET = re.compile(r"(?:GMT|UTC)(?=[+-]\d)| \(.*\)$")  # dateutil reads GMT+2 as west of Greenwich
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_ORDER_IS_CLEAR = re.compile(rf"^\d{{4}}|{MONTH}", re.IGNORECASE)
_SERIAL_ZERO = datetime(1899, 12, 30, tzinfo=UTC)
_MAX_LENGTH = 100


def readings(text: str) -> dict[DateOrder, date]:
    """The day that a date such as 01/02/2024 means in each order that fits it."""
    if not (match := _YEAR_LAST.match(text)):
        return {}
    first, second, third = (int(match[group]) for group in (1, 3, 4))
    orders: dict[DateOrder, tuple[int, int, int]] = {"dmy": (third, second, first)}
    if match[2] != "." or second > 12:  # with dots, the day comes first wherever it can
        orders["mdy"] = (third, first, second)
    if len(match[4]) == len(match[1]) == 2:
        orders["ymd"] = (first, second, third)
    days = {}
    for order, (year, month, day) in orders.items():
        with suppress(ValueError):
            days[order] = date(year if year > 99 else year + (2000 if year < 69 else 1900), month, day)
    return days


class OrderEvidence:
    """What the dates of a table show about their order: one 31/01/2024 settles all the others."""

    def __init__(self) -> None:
        self._orders: set[DateOrder] = {"dmy", "mdy", "ymd"}
        self._doubt = ""

    def add(self, where: str, text: str) -> None:
        if not (days := readings(text)):
            return
        if self._orders and not self._orders & days.keys():
            self._doubt = f"{where}: {text!r} has day and month in another order than the dates above it"
        self._orders &= days.keys()
        if len({days[order] for order in self._orders}) > 1:
            self._doubt = self._doubt or f"{where}: {_ambiguous(text, days)}"

    def order(self) -> DateOrder:
        if self._doubt and len(self._orders) != 1:
            raise ValueError(f"{self._doubt}. Say which is meant with --date-order dmy, mdy or ymd.")
        return min(self._orders)  # those that are left agree on every date


def parse(text: str, order: DateOrder | None) -> datetime:
    if number := _NUMBER.fullmatch(text):
        return _counted(float(text.replace(",", ".")), digits=len(number[1]))
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        return _spelled(text, order)


def _spelled(text: str, order: DateOrder | None) -> datetime:
    spelled = _in_iso_order(text, order)
    if len(text) <= _MAX_LENGTH and not (text.isdigit() and len(text) < 8):
        with suppress(ValueError, ArithmeticError):
            # Two defaults that differ in year, month and day show whether the text gave all three.
            one, other = (
                parser.parse(_NAMED_OFFSET.sub("", spelled), default=default, tzinfos=_offset)
                for default in (datetime(2000, 1, 1), datetime(2004, 3, 2))
            )
            if one == other and _ORDER_IS_CLEAR.search(spelled):
                return one
    raise ValueError(
        f"{text[:_MAX_LENGTH]!r} is not a date; write it like 2024-01-31 or 2024-01-31T18:30+01:00"
    )


def _counted(count: float, digits: int) -> datetime:
    """A spreadsheet's days, or Unix seconds or milliseconds: their ranges do not meet."""
    if digits == 5:
        return _SERIAL_ZERO + timedelta(seconds=round(count * 86_400))
    return datetime.fromtimestamp(count if digits <= 10 else count / 1000, UTC)


def _in_iso_order(text: str, order: DateOrder | None) -> str:
    if not (match := _YEAR_LAST.match(text)):
        return _YEAR_FIRST.sub(r"\1-\2-\3 ", text)
    days = readings(text)
    if order and match[2] == ".":
        days = readings(text.replace(".", "/", 2))  # a stated order outranks the custom
    meant = {day for fitting, day in days.items() if order in (None, fitting)}
    if len(meant) > 1:
        raise ValueError(f"{_ambiguous(text, days)}; say which with --date-order dmy, mdy or ymd")
    if not meant:
        raise ValueError(f"{text[:_MAX_LENGTH]!r} is no day of the calendar in {order or 'any'} order")
    return f"{meant.pop()}{text[match.end() :]}"


def _ambiguous(text: str, days: dict[DateOrder, date]) -> str:
    return f"{text[:_MAX_LENGTH]!r} could be " + " or ".join(
        f"{day} ({order})" for order, day in days.items()
    )


def _offset(name: str | None, seconds: int | None) -> int:
    if name and seconds is None:
        raise ValueError(name)  # CST, IST and their like each name several zones
    return seconds or 0
