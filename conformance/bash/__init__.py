"""Bash scenarios that no table can hold."""
