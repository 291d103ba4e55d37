"""Scores of predictions. Each takes the true values first, and optional weights."""
