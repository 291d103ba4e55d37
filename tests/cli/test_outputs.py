"""The files that the `linreg` command writes."""

import os
from html.parser import HTMLParser
from pathlib import Path

import pytest

from tests.cli.linreg_command import (
    RENT_CSV,
    SALES_CSV,
    fit_csv,
    run_expecting_error,
    run_successfully,
    write_csv,
)

pytestmark = pytest.mark.usefixtures("temporary_working_directory")


@pytest.mark.parametrize(
    "arguments,expected_message",
    [
        ("fit data.csv --target rent --save ./data.csv", "overwritten"),
        ("fit data.csv --target rent --report link.csv", "overwritten"),
        ("fit data.csv --target rent --save a --report a", "overwritten"),
        ("fit data.csv --target rent --save a --report no/b", "'no' does not exist"),
        ("predict model.json data.csv -o data.csv", "overwritten"),
        ("export model.json -o model.json", "overwritten"),
    ],
)
def test_invalid_output_path_changes_no_file(arguments, expected_message):
    fit_csv(RENT_CSV, "rent", "--save", "model.json")
    os.link("data.csv", "link.csv")

    message = run_expecting_error(*arguments.split())

    assert expected_message in message
    assert sorted(os.listdir()) == ["data.csv", "link.csv", "model.json"]
    assert Path("data.csv").read_text() == RENT_CSV


class ParsedPage(HTMLParser):
    """The tags, the attribute names and the text of the HTML file at `path`."""

    def __init__(self, path):
        super().__init__()
        self.tags = []
        self.attribute_names = set()
        self.text = ""
        self.feed(Path(path).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attribute_names.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.text += data


def test_report_is_self_contained_and_escapes_text():
    text = SALES_CSV.replace("price", "<script>alert(1)</script>\x1b[31m")
    text = text.replace("West", "<img src=x onerror=y>")
    outlier_row = "2024-05-05,South,9000,5,50,0\n"
    path = write_csv(text + outlier_row)
    options = ["--target", "revenue", "--solver", "gd", "--report", "report.html"]

    output = run_successfully("fit", path, *options)

    page = ParsedPage("report.html")
    assert "\x1b" not in output
    assert not {"script", "img", "link"} & set(page.tags)
    assert not {"src", "href", "onerror"} & page.attribute_names
    assert page.tags.count("svg") == 5 + 5 + 1  # Columns, diagnostics and intervals.
    assert "circle" in page.tags
    assert "<script>alert(1)</script>\\x1b" in page.text
    assert "line 14 (" in page.text
