"""Arrow types and schemas, shared by the frame writer and the Parquet reader."""
