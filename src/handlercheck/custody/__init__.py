"""What a handler records and keeps: the machinery of the `evidence` and `retention` contracts, for every tool."""
