"""The gate: tables and scenarios, and the pytest suite that reports them."""
