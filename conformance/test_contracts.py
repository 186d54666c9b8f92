"""Every case as a test: `pytest conformance --adapter FILE`, or `pytest --pyargs handlercheck.conformance`."""

from handlercheck.testing import Contracts

contracts = Contracts()
