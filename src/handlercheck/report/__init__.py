"""One JSON model of a run, and the forms that are made from it."""
