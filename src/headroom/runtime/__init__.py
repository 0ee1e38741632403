"""Launching dbt: the worker process, the dbt runner and the dbt-duckdb plugin."""
