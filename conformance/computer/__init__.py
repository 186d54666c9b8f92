"""Computer-use scenarios that no table can hold."""
