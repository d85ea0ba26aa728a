"""The DuckDB database: its schema, loading it, and answering queries."""
