"""Worked solutions: the steps of an operation, in exact arithmetic."""
