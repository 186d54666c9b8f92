"""Conformance and fuzz tests for the handlers of Claude's client tools.

The application's own interpreter imports this module, so it needs the standard library only.
"""

from handlercheck.adapters import adapter

__all__ = ["adapter"]
__version__ = "0.1.0"
