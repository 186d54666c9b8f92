"""Scenarios for the memory tool and the text editor."""
