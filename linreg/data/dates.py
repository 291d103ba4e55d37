"""Dates as days since 1970-01-01, without `datetime`, which MicroPython lacks."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Unchecked

_EPOCH_ORDINAL = 719163  # date(1970, 1, 1).toordinal()
_MONTH_LENGTHS = (31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
_SECONDS_PER_DAY = 86400


def convert_date(value: "Unchecked") -> "Unchecked":
    """Return a date, a datetime or "YYYY-MM-DD" as days; any other value unchanged.

    >>> convert_date("1970-02-01"), convert_date("2024-03-01")
    (31, 19783)
    """
    if isinstance(value, str):
        return _parse_iso_date(value)
    value = convert_datetime64(value)
    # pandas' NaT differs from itself.
    if not hasattr(value, "toordinal") or value != value:
        return value
    days = value.toordinal() - _EPOCH_ORDINAL
    if not hasattr(value, "hour"):
        return days
    seconds = 3600 * value.hour + 60 * value.minute + value.second
    seconds += value.microsecond / 1_000_000
    if value.utcoffset() is not None:
        seconds -= value.utcoffset().total_seconds()
    return days + seconds / _SECONDS_PER_DAY if seconds else days


def convert_datetime64(value: "Unchecked") -> "Unchecked":
    """Return NumPy's datetime64 as a datetime, and any other value unchanged."""
    if type(value).__name__ == "datetime64":
        return value.astype("datetime64[us]").item()
    return value


def _parse_iso_date(text: str) -> "int | str":
    fields = text.split("-")
    if list(map(len, fields)) != [4, 2, 2] or "".join(fields).strip("0123456789"):
        return text
    year, month, day = map(int, fields)
    month_lengths = list(_MONTH_LENGTHS)
    if year % 4 == 0 and (year % 100 != 0 or year % 400 == 0):
        month_lengths[1] += 1
    if not (1 <= month <= 12 and 1 <= day <= month_lengths[month - 1]):
        return text
    past_years = year - 1
    leap_days = past_years // 4 - past_years // 100 + past_years // 400
    ordinal = 365 * past_years + leap_days + sum(month_lengths[: month - 1]) + day
    return ordinal - _EPOCH_ORDINAL
