"""The case tables, as YAML."""
