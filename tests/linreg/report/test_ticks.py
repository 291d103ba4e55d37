"""The axis ticks of the report's charts."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from linreg.report.ticks import compute_number_ticks


@given(st.floats(-1e200, 1e200), st.floats(0, 1e200))
def test_number_ticks_cover_range_with_exact_labels(low, span):
    high = low + span

    ticks = compute_number_ticks(low, high)

    values = [tick.value for tick in ticks]
    labels = [tick.label for tick in ticks]
    step = values[1] - values[0]
    assert len(set(labels)) == len(labels) <= 8
    assert values[0] <= low + 1e-2 * step
    assert values[-1] >= high - 1e-2 * step
    label_values = [float(label.replace(",", "")) for label in labels]
    assert label_values == pytest.approx(values, rel=1e-13, abs=0)


def test_narrow_range_of_large_values_has_short_labels():
    ticks = compute_number_ticks(1e160, 1.000002e160)

    assert [tick.label for tick in ticks[:2]] == ["1.0000000e+160", "1.0000005e+160"]
