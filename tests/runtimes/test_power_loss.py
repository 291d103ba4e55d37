"""`save` on MicroPython's FAT driver leaves the old or the new model."""

import pytest

from tests.helpers.runtimes import HOST_DIRECTORY, run_micropython

FAILED_SAVE_SCRIPT = """
import sys, linreg
try:
    linreg.save(linreg.LinearRegression().fit([1, 2], [3, 5]), sys.argv[-1])
except OSError as error:
    print(error)
"""


@pytest.mark.parametrize("other_file_count", [0, 11])
def test_model_loads_after_two_power_losses(other_file_count):
    script = HOST_DIRECTORY / "fat_power_loss.py"

    output = run_micropython(script, other_file_count, heap_kb=8192)

    assert int(output) > 100


@pytest.mark.parametrize("name", ["directory", "missing/model.json"])
def test_failed_save_leaves_no_file(name, tmp_path):
    (tmp_path / "directory").mkdir()

    output = run_micropython("-c", FAILED_SAVE_SCRIPT, tmp_path / name)

    assert f"cannot write {tmp_path / name}" in output
    assert [path.name for path in tmp_path.rglob("*")] == ["directory"]
