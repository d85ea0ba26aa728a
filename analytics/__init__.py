"""The DuckDB store, simulations, statistics and reports."""
