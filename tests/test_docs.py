"""The examples in the documentation print the documented output, and links resolve."""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from tests.helpers.environment import ROOT
from tests.helpers.markdown import read_code_blocks

README = ROOT / "README.md"
PAGES = [README, ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
# A blank line that is followed by more output, not by a prompt or the end of the text.
BLANK_OUTPUT_LINE = re.compile(r"\n\n(?!\n*>>>|\Z)")
LINK = re.compile(r"\]\((?P<path>[^)#]*)#?(?P<anchor>[^)]*)\)")


def parametrize_pages(language=None):
    """Run a test on each page, or on each page that has a block of `language`."""
    pages = PAGES
    if language:
        pages = [page for page in PAGES if read_code_blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.fixture(autouse=True)
def use_temporary_directory(tmp_path, monkeypatch):
    """Run each test in a temporary directory that has a copy of examples/."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


def run_shell_command(command):
    process = subprocess.run(
        command.replace("python3", shlex.quote(sys.executable)),
        shell=True,
        env={**os.environ, "PYTHONPATH": str(ROOT), "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    assert process.returncode == 0, process.stderr
    return process.stdout


@parametrize_pages("pycon")
def test_python_examples(page):
    text = "\n".join(read_code_blocks(page, "pycon"))
    text = BLANK_OUTPUT_LINE.sub("\n<BLANKLINE>\n", text)
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, None, 0)

    results = doctest.DocTestRunner().run(examples)

    assert results.attempted > 0
    assert results.failed == 0


@parametrize_pages("console")
def test_shell_examples(page):
    text = "\n".join(read_code_blocks(page, "console"))
    checker = doctest.OutputChecker()

    for example in re.split(r"(?m)^\$ ", text)[1:]:
        command, _, expected = example.partition("\n")
        actual = run_shell_command(command).strip()
        matches = checker.check_output(expected.strip(), actual, doctest.ELLIPSIS)
        assert matches, f"$ {command}\n{actual}"


def test_first_readme_command():
    command = read_code_blocks(README, "sh")[0].splitlines()[0]

    assert "12.446672" in run_shell_command(command)


@parametrize_pages()
def test_link_targets_exist(page):
    for path, anchor in LINK.findall(page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            heading = f"# {anchor}\n".replace("-", " ")
            assert heading in target.read_text(encoding="utf-8").lower(), anchor
