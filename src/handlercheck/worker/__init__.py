"""Serves a Python adapter over the JSON-lines protocol, inside the confinement.

It runs on the application's own interpreter: standard library only, Python 3.10 and later.
"""
