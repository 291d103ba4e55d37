"""Matrices as text: parsing and formatting."""
