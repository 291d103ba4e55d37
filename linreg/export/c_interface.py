"""The public functions of a C header, which depend on the model's last step."""

from .c_dialect import format_initializer, format_string

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Unchecked
    from .c_dialect import CDialect

_SCALAR_FUNCTION = """
// Return {summary}; NAN for an invalid row.
static inline {real} {prefix}{name}(const {real} *row)
{{
    {real} value;
    {prefix}apply_steps(row, &value);
    return value;
}}
"""
_MULTI_LINEAR = """
enum {{ {PREFIX}TARGET_COUNT = {count} }};

// Write each prediction; NAN for an invalid row. The two arrays can overlap.
static inline void {prefix}predict(const {real} *row, {real} *targets)
{{
    {real} values[{count}];
    {prefix}apply_steps(row, values);
    memcpy(targets, values, sizeof values);
}}
"""
_EXPONENTIAL = """
// Return the predicted mean; NAN for an invalid row.
static inline {real} {prefix}predict(const {real} *row)
{{
    return {prefix}require_finite(exp{f}({prefix}log_mean(row)));
}}
"""
_CLASS_LABELS = """
enum {{ {PREFIX}CLASS_COUNT = {count} }};

// Return the label of the class at `index`, in UTF-8; NULL for any other index.
static inline const char *{prefix}get_class_label(int index)
{{
    static const char *const labels[] = {labels};
    return index >= 0 && index < {count} ? labels[index] : NULL;
}}
"""
_BINARY_DECISION = """
// Return the probability of class 1; NAN for an invalid row.
static inline {real} {prefix}probability(const {real} *row)
{{
    const {real} score = {prefix}log_odds(row);
    const {real} odds = exp{f}(-fabs{f}(score));
    return (score > 0 ? 1 : odds) / (1 + odds);
}}

// Return the index of the predicted class; -1 for an invalid row.
static inline int {prefix}predict(const {real} *row)
{{
    const {real} score = {prefix}log_odds(row);
    return isnan(score) ? -1 : score > 0;
}}
"""
_MULTINOMIAL_DECISION = """
// Write each class's log odds against class 0, and return the result of predict.
static inline int {prefix}score_classes(const {real} *row, {real} *scores)
{{
    int best = 0;
    scores[0] = 0;
    {prefix}apply_steps(row, scores + 1);
    for (int k = 1; k < {count}; k++) {{
        if (isnan(scores[k])) {{
            return -1;
        }}
        if (scores[k] > scores[best]) {{
            best = k;
        }}
    }}
    return best;
}}

// Write the probability of each class; NAN for an invalid row.
static inline void {prefix}probability(const {real} *row, {real} *probabilities)
{{
    {real} scores[{count}];
    {real} total = 0;
    const int best = {prefix}score_classes(row, scores);
    for (int k = 0; k < {count}; k++) {{
        probabilities[k] = best < 0 ? ({real})NAN : exp{f}(scores[k] - scores[best]);
        total += probabilities[k];
    }}
    for (int k = 0; k < {count}; k++) {{
        probabilities[k] /= total;
    }}
}}

// Return the index of the predicted class; -1 for an invalid row.
static inline int {prefix}predict(const {real} *row)
{{
    {real} scores[{count}];
    return {prefix}score_classes(row, scores);
}}
"""


def generate_interface(last_step: "Unchecked", dialect: "CDialect") -> str:
    """Return `predict` and its related functions, in terms of `apply_steps`."""
    fill = dialect.fill_template
    kind = last_step.kind
    if kind == "multi_linear":
        return fill(_MULTI_LINEAR, count=len(last_step.predictors))
    if kind == "exponential":
        summary = "the logarithm of the mean"
        source = fill(_SCALAR_FUNCTION, name="log_mean", summary=summary)
        return source + fill(_EXPONENTIAL)
    if kind not in ("binary_decision", "multinomial_decision"):
        return fill(_SCALAR_FUNCTION, name="predict", summary="the prediction")

    labels = [format_string(str(label)) + "," for label in last_step.classes]
    source = fill(_CLASS_LABELS, count=len(labels), labels=format_initializer(labels))
    if kind == "multinomial_decision":
        return source + fill(_MULTINOMIAL_DECISION, count=len(labels))
    source += fill(_SCALAR_FUNCTION, name="log_odds", summary="the log odds of class 1")
    return source + fill(_BINARY_DECISION)
