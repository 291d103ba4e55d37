"""Conformance checks of export_c. tests/linreg/test_export_c.py compiles its output."""

from linreg import LinearRegression, export_c, fit_formula

from .assertions import assert_contains, assert_raises


def check_c_header_constants():
    model = LinearRegression().fit([1_800_000_001, 1_800_000_005], [1, 3])
    assert_contains(export_c(model), "1800000003.0,")
    header = export_c(model, "float", "clock")
    assert_contains(header, "float clock_predict(const float *row)")
    # The center is rounded to 24 bits, and the level absorbs the remaining 3.
    assert_contains(header, "centers[] = {\n        1800000000.0f,")
    assert_contains(header, "levels[] = {\n        0.5f,")
    assert_raises(ValueError, "float_type", export_c, model, "half")


def check_c_header_levels():
    rows = [("a?", 2, 1), ("é", 2, 2), ("é", 4, 4)]
    records = [{"g": g, "n": n, "y": y} for g, n, y in rows]
    header = export_c(fit_formula("y ~ g + C(n)", records))
    assert_contains(header, '"a\\?", 0.0}')
    assert_contains(header, '"\\303\\251", 1.0}')
    assert_contains(header, '"4", 4.0}')
