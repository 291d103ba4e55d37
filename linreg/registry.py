"""The estimator classes that can be saved and exported.

A class is registered by exporting it from the package's `__init__.py`. Subclasses that
users define are not included, because a file could not restore their behavior.
"""

import sys

from .base import BaseEstimator


def find_estimator_class(name: object) -> "type[BaseEstimator] | None":
    """Return the public estimator class called `name`, or None if there is none."""
    package = sys.modules[__name__.rpartition(".")[0]]
    if not isinstance(name, str) or name not in package.__all__:
        return None
    member = getattr(package, name)
    if isinstance(member, type) and issubclass(member, BaseEstimator):
        return member
    return None


def get_registered_name(estimator: object) -> str:
    """Return the class name of `estimator`. Raises ValueError if unregistered."""
    name = type(estimator).__name__
    if type(estimator) is not find_estimator_class(name):
        raise ValueError(f"{name} is not one of linreg's own estimators")
    return name
