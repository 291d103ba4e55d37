"""Parsing of the NAME=VALUE arguments that give `linreg predict` one row."""

from __future__ import annotations

from ..tabular import normalize_name, suggest_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


def parse_assignments(
    assignments: Sequence[str], names: Sequence[str], optional_names: Sequence[str] = ()
) -> dict[str, str]:
    """Return the value of each of the column `names`, and of any `optional_names`.

    Raises ValueError if a name is unknown, repeated or absent.

    >>> parse_assignments(["Living Area=80", "a=b=1"], ["living_area", "a=b"])
    {'living_area': '80', 'a=b': '1'}
    """
    record = {}
    for assignment in assignments:
        name, value = _split_assignment(assignment, [*names, *optional_names])
        if name in record:
            raise ValueError(f"{name} is specified twice")
        record[name] = value.strip()
    absent_names = [name for name in names if name not in record]
    if absent_names:
        raise ValueError(
            f"specify a CSV file, or a value for {', '.join(absent_names)}"
        )
    return record


def _split_assignment(assignment: str, names: Sequence[str]) -> tuple[str, str]:
    """Return the name and the value, either of which can contain "=".

    An exact match takes precedence over a normalized one, and then the longest name.
    """
    offsets = [index for index, character in enumerate(assignment) if character == "="]
    if not offsets:
        raise ValueError(
            f"{assignment!r} is not NAME=VALUE; "
            f"specify one file, or one row such as {names[0]}=1"
        )
    for offset in reversed(offsets):
        if assignment[:offset] in names:
            return assignment[:offset], assignment[offset + 1 :]
    names_by_key = {normalize_name(name): name for name in names}
    for offset in reversed(offsets):
        key = normalize_name(assignment[:offset])
        if key in names_by_key:
            return names_by_key[key], assignment[offset + 1 :]
    unknown_name = assignment[: offsets[0]]
    hint = suggest_name(unknown_name, names)
    raise ValueError(f"the model has no column {unknown_name!r}; {hint}")
