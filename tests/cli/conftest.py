import pytest


@pytest.fixture
def temporary_working_directory(tmp_path, monkeypatch):
    """Run the test in an empty directory."""
    monkeypatch.chdir(tmp_path)
