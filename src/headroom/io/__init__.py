"""Input and output. No package here imports its modules, so a caller loads only what it uses.

files   reads a file, directory or glob as SQL; start at `source.read_table`
frames  writes an in-memory frame as Parquet; start at `writer.write_frame`
arrow   converts Arrow types, for both of those
saving  exports an analysis to a database file of its own
"""
