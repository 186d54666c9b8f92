"""The loop family: whether every call gets its one result, and no effect happens twice."""
