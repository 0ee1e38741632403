"""The reader of delimited text. The entry point is `reader.read_delimited`."""
