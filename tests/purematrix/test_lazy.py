"""Lazy attributes, and the modules that they keep from loading."""

import json.decoder

import pytest

from purematrix.lazy import lazy_names
from tests.helpers.environment import run_python


@pytest.mark.parametrize("module_name", ["json.decoder", ".decoder"])
def test_lazy_name_loads_on_first_access(module_name):
    namespace = {"__name__": "json"}

    load_attribute = lazy_names(namespace, {module_name: "JSONDecoder JSONObject"})

    assert "JSONDecoder" not in namespace
    assert "JSONObject" in namespace["__dir__"]()
    assert load_attribute("JSONDecoder") is json.decoder.JSONDecoder
    assert namespace["JSONDecoder"] is json.decoder.JSONDecoder


def test_unknown_name_raises_attribute_error():
    load_attribute = lazy_names({"__name__": "json"}, {})

    with pytest.raises(AttributeError, match="'json' has no attribute 'missing'"):
        load_attribute("missing")


@pytest.mark.parametrize(
    ("expression", "expected"),
    [("A.T @ A + A", []), ("A.factor_gram()", ["purematrix.linalg.gram"])],
)
def test_only_called_algorithms_are_loaded(expression, expected):
    script = "import sys; from purematrix import Matrix; A = Matrix([[2]]); "
    script += f"{expression}; print(*sys.modules)"

    modules = run_python("-S", "-c", script).stdout.split()

    assert "purematrix.matrix" in modules
    assert [name for name in modules if ".linalg." in name] == expected
