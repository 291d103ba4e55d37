"""The migration from format 1, which is format 2 without its optional fields.

The checksum of format 1 does not depend on the position of a value. Reordered values
are therefore detected by comparing the fields that determine each other.
"""

from purematrix.kernels import dot, quotient

from ..moments.moments import TARGET
from .checksum import compute_log_term

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Estimator, Json
    from ..moments.moments import Moments
    from ..predictors import FitResult

_TEXT_MODULUS = 65521  # the largest prime below 2**16
# The writer or the reader can have 30-bit floats, whose epsilon is 2**-21. The margin
# of 128 roundings covers sums over the features.
_TOLERANCE = 1 / 2**14
# Above any sum of logarithms. `check_field_order` verifies the numbers instead.
_UNBOUNDED_ROUNDING = 1 << 96


def compute_format1_checksum(value: "Json") -> list[int]:
    """Return [sum over the texts, sum over the numbers, rounding of the latter]."""
    if _is_lossy_polynomial(value):  # Its only text is a boolean.
        text_sum = compute_format1_checksum(value.get("has_intercept"))[0]
        return [text_sum, 0, _UNBOUNDED_ROUNDING]
    if isinstance(value, (dict, list)):
        totals = [0, 0, 0]
        for item in value.values() if isinstance(value, dict) else value:
            totals = [a + b for a, b in zip(totals, compute_format1_checksum(item))]
        return totals
    if type(value) not in (int, float):
        return [int.from_bytes(str(value).encode(), "big") % _TEXT_MODULUS, 0, 0]
    if value == 0:
        return [0, 0, compute_log_term(1)[1]]
    term, rounding = compute_log_term(value, offset=1 if value < 0 else 2)
    return [0, term, rounding]


def _is_lossy_polynomial(value: "Json") -> bool:
    """Return whether `value` is a `line` whose numbers this runtime cannot hold."""
    if not isinstance(value, dict) or "origin" not in value:
        return False
    from ..models.polynomial_state import has_lost_numbers

    return has_lost_numbers(value)


def check_field_order(estimator: "Estimator", state: "Json") -> None:
    """Raise ValueError if fields of `state`, read as `estimator`, are contradictory."""
    if state["kind"] == "Pipeline":
        for (_, step), (_, step_state) in zip(estimator.steps, state["steps"]):
            check_field_order(step, step_state)
        return
    if state["kind"] == "StandardScaler":
        return
    if state["kind"] == "LogisticRegression":
        first, second = state["classes"]
        if isinstance(first, str) == isinstance(second, str) and first > second:
            raise ValueError("'classes' is not sorted")
        moments = estimator._solution.working_moments
    else:
        moments = estimator._accumulator.sum_folds()
    result = estimator._get_result()
    line = state["line"]
    try:
        if _is_lossy_polynomial(line):
            is_consistent = _matches_remaining_numbers(result, moments, line)
        else:
            is_consistent = _matches_intercept(result, line)
            is_consistent = is_consistent and _matches_moments(result, moments, state)
    except (ValueError, OverflowError):
        return  # The terms overflow the float range, so they are no evidence.
    if not is_consistent:
        raise ValueError("its coefficients do not match its intercept and moments")


def _matches_remaining_numbers(
    result: "FitResult", moments: "Moments", line: "Json"
) -> bool:
    """Return whether a polynomial that was solved again has the saved coefficients."""
    from ..models.polynomial_state import is_normal_number, scale_number
    from ..solvers.polynomial import choose_scale_exponent

    predictor = result.predictor
    scale_exponent = choose_scale_exponent(moments)
    basis = predictor.expand_moments(moments)
    errors = [line["level"] - predictor.level]
    magnitude = moments.compute_std(TARGET, centered=False)
    for j, coefficient in enumerate(predictor.coefficients):
        column_size = basis.compute_std(j + 1, centered=False)
        magnitude += abs(coefficient) * column_size
        if is_normal_number(line["weights"][j]):
            saved = scale_number(line["weights"][j], -(j + 1) * scale_exponent)
            errors.append((saved - coefficient) * column_size)
    magnitude *= _get_origin_sensitivity(line, moments)
    return all([abs(error) <= _TOLERANCE * magnitude for error in errors])


def _get_origin_sensitivity(line: "Json", moments: "Moments") -> float:
    """Return the factor by which a board's rounding of `origin` amplifies errors."""
    if type(line.get("origin")) is not float or not moments.compute_std(1):
        return 1.0
    return float(1 + abs(line["origin"]) / moments.compute_std(1))


def _matches_intercept(result: "FitResult", line: "Json") -> bool:
    """Return whether the centered and the raw form agree at the center."""
    predictor = result.predictor
    point = basis = list(predictor.center)
    if "origin" in line:
        point = [line["origin"]]
        basis = [float(point[0]) ** (k + 1) for k in range(len(basis))]
    terms = [b * x for b, x in zip(predictor.get_raw_coefficients(), basis)]
    terms += [predictor.intercept, -predictor.predict([point])[0]]
    scale = sum(map(abs, terms)) + abs(predictor.level)
    scale += dot(list(map(abs, line["weights"])), list(map(abs, line["centre"])))
    return not abs(sum(terms)) > _TOLERANCE * scale


def _matches_moments(result: "FitResult", moments: "Moments", state: "Json") -> bool:
    """Return whether the gradient of the objective is zero at the coefficients."""
    line = state["line"]
    coefficients = result.predictor.coefficients
    centered = result.has_intercept
    residuals = result.predictor.compute_residual_moments(moments)
    target = len(coefficients) + 1
    stds = [residuals.compute_std(j, centered=centered) for j in range(1, target)]
    if "descent" in line:  # It can stop anywhere, but stores its coefficients twice.
        return _matches_scaled(line, stds)
    has_l1_penalty = state["kind"] in ("Lasso", "ElasticNet")
    if has_l1_penalty and state["parameters"].get("tol") != 0:
        return True  # It can stop anywhere.

    ridge = 0.0
    if not has_l1_penalty:
        ridge = result.alpha / moments.compute_total_weight()
    stds = [std + ridge**0.5 for std in stds]  # as in the penalized system
    scale = moments.compute_std(target, centered=centered)
    scale += dot(list(map(abs, coefficients)), stds)
    scale *= _get_origin_sensitivity(line, moments)
    for j, coefficient in enumerate(coefficients):
        gradient = _compute_mean_product(residuals, j + 1, target, centered=centered)
        gradient -= ridge * coefficient
        bound = _TOLERANCE * scale * stds[j]
        if has_l1_penalty:  # the largest subgradient for any l1_ratio
            bound += (1 + _TOLERANCE) * result.alpha * max(1, abs(coefficient))
        if bound and j not in result.dropped and abs(gradient) > bound:
            return False
    return True


def _matches_scaled(line: "Json", stds: list[float]) -> bool:
    descent = line["descent"]
    for coefficient, scaled, std in zip(line["weights"], descent["scaled"][1:], stds):
        expected = coefficient * std if descent["standardize"] else coefficient
        if abs(scaled - expected) > _TOLERANCE * abs(expected):
            return False
    return True


def _compute_mean_product(
    moments: "Moments", i: int, j: int, *, centered: bool
) -> float:
    exponents = moments.exponents
    return quotient(
        moments.compute_product(i, j, centered=centered),
        moments.sums[0][0] ** 2,
        exponents[i] + exponents[j] - 2 * exponents[0],
    )
