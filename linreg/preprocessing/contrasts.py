"""Which categories in a term omit their baseline level, so that no column is redundant.

A term with the categories F spans one orthogonal part for each subset of F: the
interaction of that subset's baseline-free indicators. It needs only the parts that no
earlier term with the same numeric factors spans. Two parts that differ in one category
merge into one, in which that category has an indicator for every level. This is the
rule of patsy, which statsmodels uses.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    # For each category of a term: absent, without its baseline, or with all levels.
    Coding = tuple[int, ...]

ABSENT, REDUCED, FULL = range(3)


def select_codings(
    categories: "Sequence[str]", spanned_parts: "set[tuple[str, ...]]"
) -> "list[Coding]":
    """Return the codings that a term needs, and add its parts to `spanned_parts`.

    >>> select_codings(["a"], set()) == [(FULL,)]
    True
    >>> select_codings(["a"], {()}) == [(REDUCED,)]
    True
    """
    subsets: list[Coding] = [()]
    for _ in categories:
        subsets = [subset + (code,) for code in (ABSENT, REDUCED) for subset in subsets]
    codings = set()
    for subset in subsets:
        names = [name for name, code in zip(categories, subset) if code != ABSENT]
        part = tuple(sorted(names))
        if part not in spanned_parts:
            spanned_parts.add(part)
            codings.add(subset)

    for index in range(len(categories) - 1, -1, -1):
        for coding in list(codings):
            smaller = _replace_code(coding, index, ABSENT)
            if coding[index] == REDUCED and smaller in codings:
                codings -= {coding, smaller}
                codings.add(_replace_code(coding, index, FULL))
    return sorted(codings, key=lambda coding: (-list(coding).count(ABSENT), coding))


def _replace_code(coding: "Coding", index: int, code: int) -> "Coding":
    return coding[:index] + (code,) + coding[index + 1 :]
