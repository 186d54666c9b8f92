"""Scenarios for loops."""
