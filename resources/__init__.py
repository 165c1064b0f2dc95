"""Dagster resources: table storage, DuckDB, validation, dumps and the ranking settings."""
