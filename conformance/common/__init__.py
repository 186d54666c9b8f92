"""Scenarios that hold for every tool."""
