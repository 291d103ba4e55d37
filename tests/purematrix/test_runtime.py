"""The float format and the capability probes."""

import math
import subprocess
import sys
from pathlib import Path

import pytest

from purematrix import runtime


def test_float_format_matches_float_info():
    assert runtime.MANTISSA == sys.float_info.mant_dig
    assert runtime.MAX_EXPONENT == sys.float_info.max_exp
    assert runtime.EPS == sys.float_info.epsilon
    assert runtime.TINY == sys.float_info.min


def test_probes_detect_standard_library():
    assert runtime._probe_fsync()
    assert runtime._probe_warnings()
    assert runtime._probe_json_options()


def test_probes_detect_numeric_behavior():
    assert runtime.HAS_COMPLEX
    assert runtime.HAS_EXACT_INT_DIVISION
    assert not runtime.HAS_HIDDEN_FLOAT_BITS


@pytest.mark.parametrize("x", [1e-300, 1e-17, 1e-12, 1e-9, -1e-9, 1e-3, -0.5, 7.0])
def test_log1p_fallback_matches_math(x):
    expected = math.log1p(x)

    assert runtime._compute_log1p(x) == pytest.approx(expected, rel=1e-15, abs=0)


def test_import_does_not_load_probed_modules():
    script = "import sys, purematrix.runtime; print(*sys.modules)"
    command = [sys.executable, "-S", "-c", script]
    repository_root = Path(runtime.__file__).parents[1]

    output = subprocess.check_output(command, cwd=repository_root, text=True)

    assert not {"json", "os", "warnings"} & set(output.split())


def test_can_import_requires_module_and_names():
    assert runtime.can_import("math", "sqrt", "pi")
    assert not runtime.can_import("math", "sqrt", "missing_name")
    assert not runtime.can_import("missing_module")
