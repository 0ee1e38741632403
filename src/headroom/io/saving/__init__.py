"""Export of an analysis to a database file and a report."""
