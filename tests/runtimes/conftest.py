"""Fixtures for the tests on MicroPython."""

from functools import cache

import pytest

from tests.helpers.environment import get_runtime
from tests.helpers.runtimes import copy_from_repository
from tools.build_mpy import compile_files
from tools.generate_package_json import list_feature_files


@pytest.fixture(scope="session")
def build_feature_sets(tmp_path_factory):
    """A function from names of feature sets to a directory with their .mpy files.

    The directory also has the source of the examples.
    """

    @cache
    def build_directory(*names):
        directory = copy_from_repository(["examples"], tmp_path_factory.mktemp("mpy"))
        compile_files(list_feature_files(names), directory, get_runtime("MPY_CROSS"))
        return directory

    return build_directory
