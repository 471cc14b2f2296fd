from datetime import UTC, datetime

import pytest

from app.importers.dates import parse


def in_utc(text, order=None):
    moment = parse(text, order)
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment


@pytest.mark.parametrize(
    "text",
    [
        *["2024-01-31", "20240131", "2024/1/31", "2024.01.31", "2024年1月31日", "2024. 1. 31.", "31/01/2024"],
        *["1/31/24", "31.1.2024", "31 Jan 2024", "31-Jan-24", "January 31st, 2024", "45322", "1706659200"],
        *["1706659200000", "20240131000000", "Wed, 31 Jan 2024 02:00:00 +0200", "1/31/2024 12:00 AM"],
        *["Wed Jan 31 2024 01:00:00 GMT+0100 (Central European Standard Time)", "2024-01-31 00:00:00 UTC"],
    ],
)
def test_usual_spellings(text):
    assert in_utc(text) == datetime(2024, 1, 31)


@pytest.mark.parametrize(
    ("text", "order", "expected"),
    [
        ("01/02/03", "dmy", datetime(2003, 2, 1)),
        ("01/02/03", "mdy", datetime(2003, 1, 2)),
        ("01/02/03", "ymd", datetime(2001, 2, 3)),
        ("01.02.2024", None, datetime(2024, 2, 1)),
        ("01.02.2024", "mdy", datetime(2024, 1, 2)),
        ("2024/01/02", "dmy", datetime(2024, 1, 2)),
        ("45322,75", None, datetime(2024, 1, 31, 18)),
    ],
)
def test_order_and_time(text, order, expected):
    assert in_utc(text, order) == expected


@pytest.mark.parametrize(
    "text",
    [
        *[
            "01/02/2024",
            "01 02 2024",
            "Mon 01/02/2024",
            "2024",
            "March 2024",
            "3 March",
            "12:30",
            "31/02/2024",
        ],
        *["2024-01-31 10:00 CST", "2024-13-01", "2024/13/01", "240131", "0"],
    ],
)
def test_ambiguous_partial_or_impossible_date_is_refused(text):
    with pytest.raises(ValueError, match=text):
        parse(text, None)
