"""Conversion of the Python call's frames and arrays to one Parquet file."""
