"""The supervisor: the first process of every sandbox.

It starts hundreds of times in a test run, under `python -IS`, so these modules import only each other and the cheap
parts of the standard library.
"""
