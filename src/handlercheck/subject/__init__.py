"""How a call reaches a handler."""

from handlercheck.subject.base import Again, Connection, Gap, Inapplicable, Lost, Offer, Opening, Subject

__all__ = ["Again", "Connection", "Gap", "Inapplicable", "Lost", "Offer", "Opening", "Subject"]
