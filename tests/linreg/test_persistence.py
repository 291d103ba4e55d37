"""Saving and loading: round trips, format 1, corrupt files and atomic writes."""

import errno
import json
import os
import pickle
import re
import stat
from math import nan

import pytest

import linreg
from linreg.data import Batch, DateColumn, NumberColumn, Schema
from linreg.persistence.checksum import compute_checksum
from linreg.persistence.format1 import compute_format1_checksum
from tests.helpers.datasets import (
    SAMPLE_MODEL_FACTORIES,
    SAMPLE_ROW_COUNT,
    fit_sample_model,
    make_sample_data,
)
from tests.helpers.environment import FIXTURE_DIRECTORY

# These files were written by the first release, and must never be regenerated.
FORMAT_1_DIRECTORY = FIXTURE_DIRECTORY / "format1"
# These files were written when format 2 was introduced, and are not regenerated either.
FORMAT_2_DIRECTORY = FIXTURE_DIRECTORY / "format2"

KINDS = list(SAMPLE_MODEL_FACTORIES)
KINDS_WITH_SUMMARY = [kind for kind in KINDS if kind != "scaler"]
KINDS_WITH_PARTIAL_FIT = [kind for kind in KINDS if kind != "logistic"]

DELETE_FIELD = object()
FIELD_CORRUPTIONS = [DELETE_FIELD, None, "junk", [], {"a": 1}, nan, [[]]]

# Ends at the first digit of an integer, or at up to the fifth decimal of a float.
SIGNIFICANT_DIGIT_PATTERN = re.compile(r"(?<![\d.])(\d+\.\d{0,4})?\d(?!\d*e-)")


def compute_outputs(model, kind):
    """Return the numeric output of `model` for the sample data of `kind`."""
    if kind == "command":  # fitted by the command line, to other data
        return model.coef_
    X, _ = make_sample_data(kind)
    if kind == "scaler":
        return model.transform(X)
    if kind == "logistic":
        return model.decision_function(X)
    return model.predict(X)


def read_fixture(kind):
    return (FORMAT_1_DIRECTORY / f"{kind}.json").read_text(encoding="utf-8")


def load_fixture(kind):
    return linreg.load(FORMAT_1_DIRECTORY / f"{kind}.json")


def iterate_key_paths(value):
    """Yield the sequence of keys and indices of each value nested in `value`."""
    if isinstance(value, dict):
        children = value.items()
    elif isinstance(value, list):
        children = enumerate(value)
    else:
        return
    for key, child in children:
        yield (key,)
        for key_path in iterate_key_paths(child):
            yield (key, *key_path)


def corrupt_field(text, key_path, replacement):
    """Return the JSON `text` with the value at `key_path` replaced or deleted."""
    document = json.loads(text)
    *parent_keys, last_key = key_path
    parent = document
    for key in parent_keys:
        parent = parent[key]
    if replacement is DELETE_FIELD:
        del parent[last_key]
    else:
        parent[last_key] = replacement
    return json.dumps(document)


@pytest.fixture
def model_path(tmp_path):
    return tmp_path / "model.json"


@pytest.fixture(params=[1, 2], ids=["format1", "format2"])
def read_model_text(request):
    """A function that returns a fixture's text, as it is or migrated to format 2."""
    if request.param == 1:
        return read_fixture
    return lambda kind: linreg.dumps(load_fixture(kind))


@pytest.fixture(params=["json", "text", "pickle"])
def round_trip(request, model_path):
    """A function that serializes a model and returns the deserialized copy."""

    def copy_model(model):
        if request.param == "pickle":
            return pickle.loads(pickle.dumps(model))
        if request.param == "text":
            return linreg.loads(linreg.dumps(model))
        linreg.save(model, model_path)
        return linreg.load(model_path)

    return copy_model


@pytest.fixture
def existing_path(model_path):
    model_path.write_text("old")
    model_path.chmod(0o600)
    return model_path


@pytest.mark.parametrize("kind", KINDS)
def test_round_trip_preserves_outputs_and_parameters(kind, round_trip):
    model = fit_sample_model(kind)

    loaded = round_trip(model)

    assert compute_outputs(loaded, kind) == compute_outputs(model, kind)
    assert repr(loaded) == repr(model)
    assert loaded.feature_names_in_ == model.feature_names_in_


@pytest.mark.parametrize("kind", KINDS_WITH_SUMMARY)
def test_round_trip_preserves_summary(kind, round_trip):
    model = fit_sample_model(kind)

    loaded = round_trip(model)

    assert str(loaded.summary()) == str(model.summary())


@pytest.mark.parametrize("kind", ["linear", "polynomial", "pipeline"])
def test_round_trip_preserves_intervals(kind, round_trip):
    model = fit_sample_model(kind)
    X, _ = make_sample_data(kind)

    loaded = round_trip(model)

    assert loaded.predict_interval(X) == model.predict_interval(X)


def test_round_trip_preserves_descent_attributes(round_trip):
    model = fit_sample_model("descent")

    loaded = round_trip(model)

    assert loaded.loss_history_ == model.loss_history_
    assert loaded.scaled_coef_ == model.scaled_coef_


def test_round_trip_preserves_final_loss(round_trip):
    model = fit_sample_model("descent")

    loaded = round_trip(model)

    assert loaded.final_loss_ == model.final_loss_


@pytest.mark.parametrize("kind", KINDS_WITH_PARTIAL_FIT)
def test_partial_fit_resumes_after_round_trip(kind, round_trip):
    X, y = make_sample_data(kind)
    expected = fit_sample_model(kind).partial_fit(X[:7], y[:7])
    loaded = round_trip(fit_sample_model(kind))

    resumed = loaded.partial_fit(X[:7], y[:7])

    assert compute_outputs(resumed, kind) == compute_outputs(expected, kind)


@pytest.mark.parametrize("kind", KINDS)
def test_format_1_outputs(kind):
    expected = json.loads(read_fixture("expected"))[kind]

    assert compute_outputs(load_fixture(kind), kind) == expected


@pytest.mark.parametrize("kind", [*KINDS, "command"])
def test_format_2_outputs(kind):
    expected = json.loads((FORMAT_2_DIRECTORY / "expected.json").read_text())[kind]

    model = linreg.load(FORMAT_2_DIRECTORY / f"{kind}.json")

    assert compute_outputs(model, kind) == expected


def test_format_2_source_fields():
    schema = linreg.load(FORMAT_2_DIRECTORY / "command.json").schema_

    sold, region, km = schema.columns
    assert (schema.weights_name, schema.missing_markers) == ("w", ["-999"])
    assert (sold.order, sold.century_start) == ("dmy", 1920)
    assert region.levels == ["APAC", "EU", "NA"]
    assert (km.decimal_mark, km.value_range) == (",", [10_000, 40_000])


@pytest.mark.parametrize("kind", KINDS_WITH_SUMMARY)
def test_format_1_summary(kind):
    assert load_fixture(kind).summary().rows == SAMPLE_ROW_COUNT


@pytest.mark.parametrize("kind", KINDS_WITH_PARTIAL_FIT)
def test_format_1_partial_fit(kind):
    model = load_fixture(kind).partial_fit(*make_sample_data(kind))

    assert len(compute_outputs(model, kind)) == SAMPLE_ROW_COUNT


@pytest.mark.parametrize("kind", [*KINDS, "command"])
def test_corrupt_field_raises_or_has_no_effect(kind, model_path, read_model_text):
    text = read_model_text(kind)
    expected = compute_outputs(load_fixture(kind), kind)

    for key_path in iterate_key_paths(json.loads(text)):
        for replacement in FIELD_CORRUPTIONS:
            model_path.write_text(corrupt_field(text, key_path, replacement))
            try:
                model = linreg.load(model_path)
            except ValueError as error:
                assert model_path.name in str(error)
                continue
            assert compute_outputs(model, kind) == expected
            if kind != "scaler":
                assert model.summary() is not None
            if kind in KINDS_WITH_SUMMARY:
                assert model.summary().rows == SAMPLE_ROW_COUNT


@pytest.mark.parametrize(
    ("content", "message"),
    [
        pytest.param(b"", "not valid JSON", id="empty"),
        pytest.param(b"\x80\x04pickle", "not valid JSON", id="pickle"),
        pytest.param(b"[" * 100_000, "not valid JSON", id="deep_nesting"),
        pytest.param(b"[1]", "not a saved linreg model", id="other_json"),
        pytest.param(
            b'{"format": "linreg", "version": 3}',
            "version 3.*upgrade",
            id="newer_version",
        ),
        pytest.param(
            b'{"format": "linreg", "version": 1, "model": {"kind": "load"}}',
            "damaged",
            id="unknown_kind",
        ),
    ],
)
def test_load_rejects_invalid_file(content, message, model_path):
    model_path.write_bytes(content)

    with pytest.raises(ValueError, match=message):
        linreg.load(model_path)


@pytest.mark.parametrize("kind", ["linear", "logistic", "pipeline"])
def test_checksum_detects_changed_digit(kind, model_path, read_model_text):
    text = read_model_text(kind)
    checksummed_text = text[: text.index('"checksum"')]

    for match in SIGNIFICANT_DIGIT_PATTERN.finditer(checksummed_text):
        index = match.end() - 1
        changed_digit = int(text[index]) % 9 + 1
        corrupt_text = f"{text[:index]}{changed_digit}{text[index + 1 :]}"
        model_path.write_text(corrupt_text, encoding="utf-8")

        with pytest.raises(ValueError, match="damaged|newer"):
            linreg.load(model_path)


@pytest.mark.parametrize("kind", ["linear", "logistic", "pipeline"])
def test_checksum_ignores_formatting(kind, model_path, read_model_text):
    document = json.loads(read_model_text(kind))
    text = json.dumps(document, indent=4, sort_keys=True).replace("\n", "\r\n")
    model_path.write_text(text, encoding="utf-8-sig")

    model = linreg.load(model_path)

    assert compute_outputs(model, kind) == compute_outputs(load_fixture(kind), kind)


def get_field(document, key_path):
    for key in key_path:
        document = document[key]
    return document


def reverse_list(text, key_path):
    """Return the JSON `text` with the list at `key_path` reversed."""
    items = get_field(json.loads(text), key_path)
    return corrupt_field(text, key_path, items[::-1])


def update_checksum(document):
    return json.dumps({**document, "checksum": compute_checksum(document["model"])})


@pytest.mark.parametrize("kind", [*KINDS, "command"])
def test_any_reordered_list_is_rejected(kind):
    text = linreg.dumps(load_fixture(kind))
    document = json.loads(text)

    for key_path in iterate_key_paths(document):
        items = get_field(document, key_path)
        if isinstance(items, list) and items != items[::-1]:
            with pytest.raises(ValueError, match="damaged"):
                linreg.loads(reverse_list(text, key_path))


@pytest.mark.parametrize(
    ("kind", "key_path"),
    [
        *[(kind, ["line", "weights"]) for kind in KINDS[:-2]],
        ("linear", ["line", "centre"]),
        ("polynomial", ["line", "coef"]),
        ("logistic", ["classes"]),
        ("pipeline", ["steps", 1, 1, "line", "weights"]),
        ("pipeline", ["steps", 1, 1, "features", "names"]),
        ("command", ["features", "names"]),
        ("command", ["features", "source", "columns"]),
        ("command", ["features", "source", "columns", 1, "levels"]),
    ],
)
def test_format_1_reordered_list_is_rejected(kind, key_path):
    text = reverse_list(read_fixture(kind), ["model", *key_path])

    with pytest.raises(ValueError, match="damaged"):
        linreg.loads(text)


@pytest.mark.parametrize("kind", KINDS[:-2])
def test_format_1_reordering_is_rejected_for_centered_features(kind):
    """The intercept is no evidence here, because every center is 0."""
    X = [[-3, 1], [-1, -2], [0, 2], [1, -2], [3, 1], [0, 0]]
    y = [0, 1, 0, 0, 1, 1] if kind == "logistic" else [-5, -4, 1, 0, 8, 1]
    if kind == "polynomial":
        X = [row[:1] for row in X]
    document = json.loads(linreg.dumps(SAMPLE_MODEL_FACTORIES[kind]().fit(X, y)))
    document.update(version=1, checksum=compute_format1_checksum(document["model"]))
    text = json.dumps(document)

    assert linreg.loads(text).n_features_in_ == len(X[0])
    with pytest.raises(ValueError, match="do not match"):
        linreg.loads(reverse_list(text, ["model", "line", "weights"]))


def test_round_trip_preserves_source_formats(round_trip):
    columns = [
        NumberColumn("km", decimal_mark=",", value_range=[1, 4.5]),
        DateColumn("sold", "ymd", century_start=1932, value_range=[0, 9]),
    ]
    schema = Schema.from_columns(columns, "y", weights_name="w", missing_markers=["-9"])
    batch = Batch.from_columns([[1, 2, 4.5, 3], [0, 9, 2, 2], [1, 5, 2, 4]])

    loaded = round_trip(linreg.LinearRegression().fit_batches([batch], schema)).schema_

    assert list(map(vars, loaded.columns)) == list(map(vars, columns))
    assert (loaded.weights_name, loaded.missing_markers) == ("w", ["-9"])


@pytest.mark.parametrize("has_order", [True, False])
def test_round_trip_preserves_feature_order_flag(has_order, round_trip):
    schema = Schema(1, ["x"], has_feature_order=has_order)
    batch = Batch.from_columns([[1, 2, 4], [1, 5, 2]])

    loaded = round_trip(linreg.LinearRegression().fit_batches([batch], schema))

    assert loaded.schema_.has_feature_order is has_order


def test_absent_parameter_has_default_and_unknown_field_is_ignored():
    model = fit_sample_model("lasso")
    document = json.loads(linreg.dumps(model))
    del document["model"]["parameters"]["max_iter"]
    document["model"]["line"]["extension"] = [1, 2]

    loaded = linreg.loads(update_checksum(document))

    assert (repr(loaded), loaded.coef_) == (repr(model), model.coef_)


@pytest.mark.parametrize("key_path", [["kind"], ["parameters", "extension"]])
def test_unknown_kind_or_parameter_requires_upgrade(key_path):
    text = linreg.dumps(fit_sample_model("linear"))
    document = json.loads(corrupt_field(text, ["model", *key_path], "Extension"))

    with pytest.raises(ValueError, match="requires a newer linreg"):
        linreg.loads(update_checksum(document))


def test_dumps_equals_saved_file(model_path):
    model = fit_sample_model("pipeline")

    linreg.save(model, model_path)

    assert model_path.read_bytes() == linreg.dumps(model).encode()


def test_write_error_names_file(existing_path, monkeypatch):
    def raise_disk_full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", raise_disk_full)

    with pytest.raises(OSError, match="No space left.*model.json") as error_info:
        linreg.save(fit_sample_model("linear"), existing_path)

    assert error_info.value.filename == existing_path
    assert_file_unchanged(existing_path)


def assert_file_unchanged(path):
    assert path.read_text() == "old"
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert os.listdir(path.parent) == [path.name]


def test_save_of_unfitted_model_preserves_file(existing_path):
    with pytest.raises(linreg.NotFittedError):
        linreg.save(linreg.Ridge(), existing_path)

    assert_file_unchanged(existing_path)


def test_failed_write_preserves_file(existing_path, monkeypatch):
    model = fit_sample_model("linear")
    monkeypatch.setattr(os, "fsync", lambda descriptor: 1 / 0)

    with pytest.raises(ZeroDivisionError):
        linreg.save(model, existing_path)

    assert_file_unchanged(existing_path)


def test_save_follows_symlink_and_preserves_mode(existing_path, tmp_path):
    link = tmp_path / "link"
    link.symlink_to(existing_path)
    model = fit_sample_model("linear")

    linreg.save(model, link)

    assert linreg.load(existing_path).coef_ == model.coef_
    assert stat.S_IMODE(existing_path.stat().st_mode) == 0o600
