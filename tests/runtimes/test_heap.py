"""Streaming and loading stay within the heap limit on MicroPython's float32."""

import pytest

import linreg
from tests.helpers.environment import FIXTURE_DIRECTORY
from tests.helpers.runtimes import run_micropython

SOURCE_HEAP_KB = 160

STREAM_SCRIPT = """
from linreg import LinearRegression

START = 1_800_000_000
model = LinearRegression()
for i in range(100_000):
    timestamp = START + 10 * i
    x = i * 37 % 101 / 8
    model.partial_fit([[timestamp, x]], [(timestamp - START) / 1024 - 3 * x + 7])
print(model.coef_[0] * 1024, model.coef_[1], model.predict([[START, 0]])[0])
"""


def test_long_stream_within_heap_limit():
    output = run_micropython("-c", STREAM_SCRIPT, heap_kb=SOURCE_HEAP_KB)

    *coefficients, prediction = map(float, output.split())
    assert coefficients == [1, -3]
    assert prediction == pytest.approx(7, abs=2**-13)  # Two ulps of the mean of y.


@pytest.mark.parametrize(
    "name",
    "linear ridge lasso elastic_net descent polynomial logistic pipeline".split(),
)
def test_saved_model_predicts_within_heap_limit(name):
    path = str(FIXTURE_DIRECTORY / "format1" / f"{name}.json")
    model = linreg.load(path)
    row = [1_800_000_100, 2.5][: model.n_features_in_]
    script = f"import linreg; print(linreg.load({path!r}).predict([{row}])[0])"

    output = run_micropython("-c", script, heap_kb=200)

    expected = model.predict([row])[0]
    if name == "logistic":
        assert output == f"{expected}\n"
    else:
        assert float(output) == pytest.approx(expected, rel=1e-5)
