"""Readers of the user's files. The entry point is `source.read_table`."""
