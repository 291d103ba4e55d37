"""Linear and logistic regression in pure Python, built on purematrix.

>>> from linreg import LinearRegression
>>> model = LinearRegression().fit([[1], [2], [3]], [3, 5, 7])
>>> model.coef_, model.intercept_
([2.0], 1.0)
"""

from purematrix import ConvergenceError, __version__
from purematrix.lazy import lazy_names

# An estimator that is exported here can also be saved, loaded and exported as source.
__all__ = [
    "ConvergenceError",
    "CurveFit",
    "ElasticNet",
    "FormulaError",
    "GradientDescentRegressor",
    "Lasso",
    "LinearRegression",
    "LogisticRegression",
    "NotFittedError",
    "OneHotEncoder",
    "ParameterError",
    "Pipeline",
    "PoissonRegressor",
    "PolynomialFeatures",
    "PolynomialRegression",
    "QuantileRegressor",
    "RecursiveLeastSquares",
    "Ridge",
    "RobustRegression",
    "StandardScaler",
    "Summary",
    "__version__",
    "accuracy_score",
    "anova",
    "confusion_matrix",
    "cross_val_score",
    "curve_fit",
    "dumps",
    "export_c",
    "export_python",
    "fit_formula",
    "load",
    "loads",
    "log_loss",
    "make_pipeline",
    "mean_absolute_error",
    "mean_squared_error",
    "r2_score",
    "read_csv",
    "roc_auc_score",
    "save",
    "train_test_split",
]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .errors import NotFittedError, ParameterError
    from .export.c import export_c
    from .export.python import export_python
    from .inference.anova import anova
    from .inference.summary import Summary
    from .metrics.classification import accuracy_score, log_loss
    from .metrics.confusion import confusion_matrix
    from .metrics.ranking import roc_auc_score
    from .metrics.regression import mean_absolute_error, mean_squared_error, r2_score
    from .model_selection.cross_validation import cross_val_score
    from .model_selection.splitting import train_test_split
    from .models.curve import CurveFit, curve_fit
    from .models.elastic_net import ElasticNet, Lasso
    from .models.formula import fit_formula
    from .models.gradient_descent import GradientDescentRegressor
    from .models.linear import LinearRegression
    from .models.logistic import LogisticRegression
    from .models.poisson import PoissonRegressor
    from .models.polynomial import PolynomialRegression
    from .models.quantile import QuantileRegressor
    from .models.recursive import RecursiveLeastSquares
    from .models.ridge import Ridge
    from .models.robust import RobustRegression
    from .persistence.reader import load, loads
    from .persistence.writer import dumps, save
    from .pipeline import Pipeline, make_pipeline
    from .preprocessing.encoding import OneHotEncoder
    from .preprocessing.formula_tokens import FormulaError
    from .preprocessing.polynomial import PolynomialFeatures
    from .preprocessing.scaling import StandardScaler
    from .tabular.records import read_csv
else:
    __getattr__ = lazy_names(
        globals(),
        {
            ".errors": "NotFittedError ParameterError",
            ".export.c": "export_c",
            ".export.python": "export_python",
            ".inference.anova": "anova",
            ".inference.summary": "Summary",
            ".metrics.classification": "accuracy_score log_loss",
            ".metrics.confusion": "confusion_matrix",
            ".metrics.ranking": "roc_auc_score",
            ".metrics.regression": "mean_absolute_error mean_squared_error r2_score",
            ".model_selection.cross_validation": "cross_val_score",
            ".model_selection.splitting": "train_test_split",
            ".models.curve": "CurveFit curve_fit",
            ".models.elastic_net": "ElasticNet Lasso",
            ".models.formula": "fit_formula",
            ".models.gradient_descent": "GradientDescentRegressor",
            ".models.linear": "LinearRegression",
            ".models.logistic": "LogisticRegression",
            ".models.poisson": "PoissonRegressor",
            ".models.polynomial": "PolynomialRegression",
            ".models.quantile": "QuantileRegressor",
            ".models.recursive": "RecursiveLeastSquares",
            ".models.ridge": "Ridge",
            ".models.robust": "RobustRegression",
            ".persistence.reader": "load loads",
            ".persistence.writer": "dumps save",
            ".pipeline": "Pipeline make_pipeline",
            ".preprocessing.encoding": "OneHotEncoder",
            ".preprocessing.formula_tokens": "FormulaError",
            ".preprocessing.polynomial": "PolynomialFeatures",
            ".preprocessing.scaling": "StandardScaler",
            ".tabular.records": "read_csv",
        },
    )
