"""Scripts for the bash tool."""

from .grammar import BashGrammar

GRAMMAR = BashGrammar
