"""Scripts for the memory tool and the text editor."""

from .grammar import FileGrammar

GRAMMAR = FileGrammar
