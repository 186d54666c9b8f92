"""The client-tool plan: one reviewed document that says what an application's handlers allow."""

from handlercheck.plan.loading import load_plan, parse_plan
from handlercheck.plan.model import Plan

__all__ = ["Plan", "load_plan", "parse_plan"]
