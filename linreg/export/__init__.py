"""Fitted models as standalone source code."""
