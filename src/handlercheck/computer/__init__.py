"""Computer use: a real display, what happens on it, and whether that is what the model asked for."""
