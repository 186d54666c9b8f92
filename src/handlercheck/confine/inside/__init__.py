"""The supervisor: the first process of every sandbox.

It starts hundreds of times in a test run, under `python -IS`, so these modules import only each other and the cheap
parts of the standard library.
"""

NOBODY = 65534  # who a subject started by root appears to be: the one ordinary id that every /etc/passwd has
