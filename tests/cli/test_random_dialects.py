"""A table in random dialects gives one fit, or an error that an option resolves."""

import csv
import datetime
import io
import json
import random

import pytest

import linreg
from tests.cli.linreg_command import get_fit_values, run_command, write_csv

pytestmark = pytest.mark.usefixtures("temporary_working_directory")

NAMES = ["region", "sold", "living area", "price", "y"]
EPOCH = datetime.date(1970, 1, 1)
DATE_TEMPLATES = {
    "%Y-%m-%d": "ymd",
    "%y-%m-%d": "ymd",
    "%d/%m/%Y": "dmy",
    "%d.%m.%y": "dmy",
    "%m/%d/%y": "mdy",
    "%d-%b-%y": "dmy",
    "%b %d, %Y": "mdy",
}
SWAPPED_MARKS = str.maketrans(",.", ".,")


def create_table(generator):
    """Return rows of a level, a day number and three amounts."""
    first_day = generator.randint(-5000, 15000)
    day_count = generator.choice([300, 9000])
    return [
        [
            ["North", "South East", "West"][index % 3],
            first_day + generator.randrange(day_count),
            generator.randint(20, 200),
            generator.randint(500, 3000),
            generator.randint(-9000, 900_000) / 100,
        ]
        for index in range(generator.randint(9, 30))
    ]


class RandomDialect:
    def __init__(self, generator):
        self.generator = generator
        self.separator = generator.choice([*",;\t| ", "aligned"])
        self.decimal = generator.choice(["point", "comma"])
        self.date_template = generator.choice(list(DATE_TEMPLATES))
        self.number_template = generator.choice(["{}", "{:,}", "{:,.2f}", "€{:,}"])
        self.has_header = generator.random() < 0.8

    def format_row(self, row):
        region, day, *numbers = row
        cells = [self.number_template.format(number) for number in numbers]
        if self.decimal == "comma":
            cells = [cell.translate(SWAPPED_MARKS) for cell in cells]
        if day is None:
            return [region, "", *cells]
        date = EPOCH + datetime.timedelta(day)
        return [region, date.strftime(self.date_template), *cells]

    def format_table(self, table):
        choose = self.generator.choice
        rows = list(map(self.format_row, table))
        sums = [round(sum(row[j] for row in table), 2) for j in (2, 3, 4)]
        total = self.format_row([choose(["Total sales", "Ergebnis"]), None, *sums])
        incomplete = [*rows[0][:4], choose(["NA", "#DIV/0!", "?"])]
        rows = choose([rows, [*rows, total], [total, *rows], [*rows, incomplete]])
        if self.has_header:
            units = ["", "", "m2", "EUR", "EUR"]
            rows = choose([[NAMES], [NAMES, units]]) + rows
        preamble = choose(["", "", "# note\n" * 70, "Sales report\n\n"])
        text = preamble + self.join_rows(rows)
        return choose(["", "\ufeff"]) + text.replace("\n", choose(["\n", "\r\n"]))

    def join_rows(self, rows):
        if self.separator == "aligned":
            widths = [max(map(len, column)) for column in zip(*rows)]
            justify = self.generator.choice([str.ljust, str.rjust])
            return "".join("  ".join(map(justify, row, widths)) + "\n" for row in rows)
        buffer = io.StringIO()
        quoting = self.generator.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
        if self.separator == " ":
            quoting = csv.QUOTE_ALL
        options = {"delimiter": self.separator, "quoting": quoting}
        csv.writer(buffer, lineterminator="\n", **options).writerows(rows)
        return buffer.getvalue()

    def get_resolving_options(self):
        """Return the value of each flag that an error can ask for."""
        return {
            "--no-header": ["--no-header"],
            "--decimal": ["--decimal", self.decimal],
            "--dates": ["--dates", DATE_TEMPLATES[self.date_template]],
        }


@pytest.mark.parametrize("seed", range(200))
def test_random_dialect_gives_same_fit(seed):
    generator = random.Random(seed)
    table = create_table(generator)
    X = [[row[0] == "South East", row[0] == "West", *row[1:4]] for row in table]
    model = linreg.LinearRegression().fit(X, [row[4] for row in table])
    dialect = RandomDialect(generator)
    text = dialect.format_table(table)
    target = "y" if dialect.has_header else "5"
    arguments = ["fit", write_csv(text), "--target", target, "--json"]
    options = dialect.get_resolving_options()

    while (result := run_command(*arguments)).returncode:
        flags = [flag for flag in options if flag in result.stderr]
        assert flags, result.stderr + text
        arguments += options.pop(flags[0])

    row_count, _, *coefficients = get_fit_values(json.loads(result.stdout))
    assert row_count == len(table), text
    assert coefficients == pytest.approx(model.coef_, rel=1e-9), text
