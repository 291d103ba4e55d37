"""Collection rules, and the Hypothesis profiles for `--hypothesis-profile`."""

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("tests.helpers")

# --doctest-modules would import these scripts and helper modules.
collect_ignore = [
    "helpers",
    "runtimes/checks",
    "runtimes/conformance.py",
    "runtimes/hosts",
]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile(
    "thorough", settings.get_profile("seeded"), derandomize=False, max_examples=1500
)
settings.load_profile("seeded")
