"""Totals are recognized by arithmetic, and rows of data are not removed by chance."""

import random
from itertools import accumulate

import pytest

from linreg.tabular import TableError
from linreg.tabular.csv_reader import BLOCK_ROW_COUNT


def format_rows(rows):
    header = ",".join("abcdefgh"[: len(rows[0])])
    return header + "\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)


def create_rows(generator, row_count, minimum=1):
    return [
        ["item", generator.randint(minimum, 90), generator.randint(minimum, 9000) / 100]
        for _ in range(row_count)
    ]


def sum_rows(rows, label="Ergebnis"):
    return [label, *[round(sum(column), 2) for column in list(zip(*rows))[1:]]]


def get_rows(records):
    return [list(record.values()) for record in records]


@pytest.mark.parametrize("label", ["Total sales", "Gesamtergebnis", "合計", ""])
@pytest.mark.parametrize("is_first", [False, True])
@pytest.mark.parametrize("row_count", [5, BLOCK_ROW_COUNT, 3 * BLOCK_ROW_COUNT + 9])
def test_total_is_excluded(label, is_first, row_count, read_text):
    rows = create_rows(random.Random(row_count), row_count)
    total = sum_rows(rows, label)

    records = read_text(format_rows([total, *rows] if is_first else [*rows, total]))

    assert get_rows(records) == rows
    assert records.excluded_lines == {2 if is_first else row_count + 2: "total"}


@pytest.mark.parametrize("is_first", [False, True])
@pytest.mark.parametrize("minimum", [1, -50])
@pytest.mark.parametrize("group_sizes", [(3, 4, 2), (4, 1, 6), (700, 2500, 40)])
def test_nested_subtotals_are_excluded(is_first, minimum, group_sizes, read_text):
    generator = random.Random(0)

    def add_total(rows, data):
        return [sum_rows(data), *rows] if is_first else [*rows, sum_rows(data)]

    table, data = [], []
    for _ in range(3):
        groups = [create_rows(generator, size, minimum) for size in group_sizes]
        section = [row for group in groups for row in add_total(group, group)]
        section_data = [row for group in groups for row in group]
        table += add_total(section, section_data)
        data += section_data

    records = read_text(format_rows([*table, sum_rows(data)]))

    assert get_rows(records) == data


def test_total_of_rounded_values_with_ratio_column(read_text):
    generator = random.Random(0)
    exact = [[generator.uniform(100, 900) for _ in range(2)] for _ in range(20)]
    exact.append([sum(column) for column in zip(*exact)])
    rows = [[round(a), round(b, 1), round(a / b, 3)] for a, b in exact]

    assert get_rows(read_text(format_rows(rows))) == rows[:-1]


def test_label_in_numeric_column_is_excluded_with_total(read_text):
    text = "year,x,y\n2020,1,2.1\n2021,2,3.9\n2022,3,6.2\n2023,4,7.8\n2024,6,12.1\n"

    assert read_text(text + "Gesamtergebnis,16,32.1\n") == read_text(text)


def test_option_decides_ambiguous_total(read_text):
    text = "x,y\n1,2\n2,4\n3,5\n4,4\n5,5\n15,20\n"

    with pytest.raises(TableError, match="line 7: .* possibly by chance"):
        read_text(text)
    assert len(read_text(text, totals="drop")) == 5
    assert len(read_text(text, totals="keep")) == 6


def test_keep_option_retains_labeled_total(read_text):
    assert len(read_text("name,x\na,1\nb,2\nTotal,3\n", totals="keep")) == 3


def create_zero_sum_column(generator, count):
    values = [generator.randint(-900, 900) for _ in range(count - 1)]
    return [*values, -sum(values)]


def create_paired_column(generator, count):
    values = [generator.randint(1, 900) for _ in range(count)]
    return [values[i // 2] * (-1) ** i for i in range(count)]


def create_fibonacci_column(generator, count):
    values = [generator.randint(1, 9), generator.randint(1, 9)]
    while len(values) < count:
        values.append(values[-1] + values[-2])
    return values


def create_doubling_column(generator, count):
    first = generator.randint(1, 999)
    return [first, *[first * 2**i for i in range(count - 1)]]


def sample_from(values):
    return lambda generator, count: generator.choices(values, k=count)


COLUMN_FACTORIES = {
    "binary": sample_from([0, 1]),
    "small_integers": sample_from(range(1, 6)),
    "signed_integers": sample_from(range(-3, 4)),
    "sparse": sample_from([0] * 40 + [1, 2, 3, 250, 99.5]),
    "round_amounts": sample_from([100, 250, 500, 750, 1000, 1500]),
    "heavy_tail": lambda g, count: [int(g.paretovariate(1)) for _ in range(count)],
    "zero_sum": create_zero_sum_column,
    "paired": create_paired_column,
    "cumulative": lambda g, count: list(accumulate(g.choices(range(4), k=count))),
    "fibonacci": create_fibonacci_column,
    "doubling": create_doubling_column,
}


@pytest.mark.parametrize("kind", COLUMN_FACTORIES)
def test_data_rows_are_not_excluded(kind, read_text):
    generator = random.Random(0)
    for _ in range(150):
        row_count = generator.choice([3, 4, 5, 6, 8, 12, 30, 60])
        columns = [
            COLUMN_FACTORIES[kind](generator, row_count)
            for _ in range(generator.randint(1, 4))
        ]
        text = format_rows(list(zip(*columns)))

        assert len(read_text(text)) == row_count, text
