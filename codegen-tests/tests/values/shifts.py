from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal

import rule

EVEN = {"id": 7, "day": "2024-01-31", "start": "09:00", "% load": 0.5, "On Call": "FALSE", "grade": "1"}
TOKYO = timezone(timedelta(hours=9))


def features(column, value):
    return rule.Features.from_dict({**EVEN, column: value})


def error_of(row):
    try:
        rule.Features.from_dict(row)
    except (TypeError, ValueError) as error:
        return str(error)
    return "none"


BELOW = {
    "day": [date(2024, 1, 31), datetime(2024, 1, 31, 21, tzinfo=TOKYO), "2024-01-31T12:00:00Z", 1706702400000],
    "start": [time(9, 30), timedelta(hours=9), "9:30", "09:30:00.000"],
    "% load": [0.6, "0.6", Decimal("0.6"), " 6e-1 ", False, "false", 0, float("-inf")],
    "On Call": [False, 0, 0.0, "False", "no", "f", " FALSE "],
    "grade": [1, 1.0, "1.0", True, Decimal("1.00")],
}
ABOVE = {
    "day": [date(2024, 2, 1), datetime(2024, 1, 31, 12, 0, 1), "2024-01-31 08:00-05:00", "2024-01-31T12:00:00.001"],
    "start": [time(9, 30, 1), "25:00:00"],
    "% load": [0.6000000000000001, "10", True, "t", "inf"],
    "On Call": [True, 1, "true", "YES", "1.0", rule.OnCall.TRUE],
    "grade": [2, 2.0, "02"],
}
for values, label in [(BELOW, "even"), (ABOVE, "odd")]:
    for column in values:
        for value in values[column]:
            x = features(column, value)
            assert rule.classify(x) == label and max(rule.probabilities(x)) == 1, (column, value)

for column in BELOW:
    for value in [None, float("nan"), "", " ", "NA", "?", "null", -999, "-999.0" if column == "% load" else "-999"]:
        assert rule.probabilities(features(column, value)) == [0.5, 0.5], (column, value)
assert rule.probabilities(features("grade", 3)) == [0.5, 0.5]

for column, value in [("% load", "high"), ("% load", [1]), ("day", "31/01/2024"), ("start", "9 am"), ("grade", b"1")]:
    assert repr(column) in error_of({**EVEN, column: value}), (column, value)
for value in [20240131, 1706702400, True]:
    assert "'day'" in error_of({**EVEN, "day": value}), value
for key, column in [("on_call", "On Call"), ("onCall", "On Call"), ("percent_load", "% load"), ("DAY", "day")]:
    assert repr(column) in error_of({key: 1}), key
    assert error_of({**EVEN, key: 1}) == "none"
assert "none of the model's columns" in error_of({"customer": EVEN})
