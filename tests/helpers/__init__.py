"""Oracles, strategies and process runners that the tests share."""
