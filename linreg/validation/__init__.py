"""Checks on parameters, numbers, labels and the fields of saved models."""
