"""A recursive-descent parser for the right side of a formula (Wilkinson notation).

    sum         = [ "-" ] crossing { ("+" | "-") crossing }
    crossing    = interaction { "*" interaction }
    interaction = atom { ":" atom }
    atom        = "0" | "1" | "." | name | call | "(" sum ")"

Each rule gives a list of terms, and a term is a tuple of variables.
"""

from ..data.schema import MAX_FEATURES
from .formula_arithmetic import ArithmeticParser, parse_number
from .formula_tokens import FormulaError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from ..data.expressions import Program
    from .formula_tokens import Token, TokenStream

    TermList = list[tuple["Variable", ...]]

MAX_POLYNOMIAL_DEGREE = 20
# An interaction of more categories than this has over MAX_FEATURES cells.
MAX_INTERACTION_ORDER = 11


class Variable:
    """A factor as the formula writes it, before the column types are known.

    `kind` is "column", "expression" or "polynomial". `program` computes its argument.
    """

    def __init__(
        self, kind: str, label: str, program: "Program", position: int, degree: int = 0
    ) -> None:
        self.kind = kind
        self.label = label
        self.program = program
        self.position = position
        self.degree = degree


class TermParser:
    """Parses `tokens`. `resolve_name` maps a name token to the name of its column.

    "." stands for the `other_columns`. After parsing, `has_intercept` is known, and
    `categorical_names` has the columns that C() names.
    """

    def __init__(
        self,
        tokens: "TokenStream",
        resolve_name: "Callable[[Token], str]",
        other_columns: "Sequence[str]",
    ) -> None:
        self._tokens = tokens
        self._resolve_name = resolve_name
        self._other_columns = other_columns
        self.has_intercept = True
        self.categorical_names: set[str] = set()
        self._bare_positions: dict[str, int] = {}  # of names outside C(), by name

    def parse_sum(self) -> "TermList":
        """Return the terms of a sum, without repeats and without the intercept."""
        terms: TermList = []
        operator: str | None = self._tokens.accept_operator("-") or "+"
        while operator:
            if self._tokens.current.kind == "number":
                self._parse_intercept(operator)
            elif operator == "+":
                terms = self._merge_terms(terms, self._parse_crossing())
            else:
                bare_positions = dict(self._bare_positions)
                removed = set(map(_identify_term, self._parse_crossing()))
                self._bare_positions = bare_positions  # a removed name has no type
                terms = [term for term in terms if _identify_term(term) not in removed]
            operator = self._tokens.accept_operator("+", "-")
        return terms

    def check_column_types(self) -> None:
        """Raise FormulaError if a column occurs both inside and outside C()."""
        for name in sorted(self.categorical_names):
            if name in self._bare_positions:
                raise FormulaError(
                    f"column {name!r} is in C() in another term, and can have only one "
                    "type; use C() here too, or a copy of the column",
                    self._bare_positions[name],
                )

    def _parse_intercept(self, operator: str) -> None:
        token = self._tokens.read_token()
        if parse_number(token) not in (0, 1):
            raise FormulaError(
                "a number must be 0 or 1, for the intercept; write a name that starts "
                "with a digit in backquotes",
                token.position,
            )
        self.has_intercept = (operator == "+") == (parse_number(token) == 1)

    def _parse_crossing(self) -> "TermList":
        terms = self._parse_interaction()
        while self._tokens.accept_operator("*"):
            right = self._parse_interaction()
            terms = self._merge_terms(terms, right + self._multiply_terms(terms, right))
        return terms

    def _parse_interaction(self) -> "TermList":
        terms = self._parse_atom()
        while self._tokens.accept_operator(":"):
            products = self._multiply_terms(terms, self._parse_atom())
            terms = self._merge_terms([], products)
        return terms

    def _parse_atom(self) -> "TermList":
        tokens = self._tokens
        position = tokens.current.position
        if tokens.accept_operator("("):
            terms = self.parse_sum()
            tokens.expect_operator(")")
            return terms
        if tokens.accept_operator("."):
            return [(_make_column(name, position),) for name in self._other_columns]
        if tokens.current.kind != "name":
            raise tokens.make_error("a column name or a function")
        name = tokens.read_token()
        if tokens.accept_operator("("):
            return [(self._parse_call(name),)]
        column_name = self._resolve_name(name)
        self._bare_positions[column_name] = position
        return [(_make_column(column_name, position),)]

    def _parse_call(self, function: "Token") -> Variable:
        tokens = self._tokens
        if function.text == "C":
            if tokens.current.kind != "name":
                raise tokens.make_error("a column name")
            name = self._resolve_name(tokens.read_token())
            tokens.expect_operator(")")
            self.categorical_names.add(name)
            return _make_column(name, function.position)

        arithmetic = ArithmeticParser(tokens)
        kind = "expression"
        degree = 0
        if function.text == "poly":
            kind = "polynomial"
            argument = arithmetic.parse_sum()
            degree = self._parse_degree()
            label = f"poly({argument}, {degree})"
        else:
            label = arithmetic.parse_call(function)
        if not arithmetic.name_tokens:
            raise FormulaError(f"{label} uses no column", function.position)
        names = {
            token.text: self._resolve_name(token) for token in arithmetic.name_tokens
        }
        program = [
            (code, names[str(operand)] if code == "column" else operand)
            for code, operand in arithmetic.program
        ]
        return Variable(kind, label, program, function.position, degree)

    def _parse_degree(self) -> int:
        tokens = self._tokens
        tokens.expect_operator(",")
        is_number = tokens.current.kind == "number"
        degree = parse_number(tokens.current) if is_number else 0
        if degree not in range(1, MAX_POLYNOMIAL_DEGREE + 1):
            raise tokens.make_error(f"a degree from 1 to {MAX_POLYNOMIAL_DEGREE}")
        tokens.read_token()
        tokens.expect_operator(")")
        return int(degree)

    def _merge_terms(self, terms: "TermList", new_terms: "TermList") -> "TermList":
        merged = list(terms)
        known = set(map(_identify_term, terms))
        for term in new_terms:
            if _identify_term(term) not in known:
                known.add(_identify_term(term))
                merged.append(term)
        self._check_term_count(len(merged))
        return merged

    def _multiply_terms(self, left: "TermList", right: "TermList") -> "TermList":
        # Equal products, such as a:b and b:a, can halve the count.
        self._check_term_count(len(left) * len(right) // 2)
        products = []
        for first in left:
            labels = _identify_term(first)
            for second in right:
                new_variables = [v for v in second if v.label not in labels]
                products.append(first + tuple(new_variables))
        if max([len(term) for term in products] + [0]) > MAX_INTERACTION_ORDER:
            raise FormulaError(
                f"an interaction exceeds the limit of {MAX_INTERACTION_ORDER} factors",
                self._tokens.current.position,
            )
        return products

    def _check_term_count(self, count: int) -> None:
        if count > MAX_FEATURES:
            raise FormulaError(
                f"the terms exceed the limit of {MAX_FEATURES} features",
                self._tokens.current.position,
            )


def _make_column(name: str, position: int) -> Variable:
    return Variable("column", name, [("column", name)], position)


def _identify_term(term: "tuple[Variable, ...]") -> tuple[str, ...]:
    return tuple(sorted([variable.label for variable in term]))
