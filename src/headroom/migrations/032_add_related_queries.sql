-- Format 2: adds related_queries
-- There were no related tables, so the table is empty.
select '' as name, '' as sql, '' as join_type, 0::bigint as matched_records, 0.0 as matched_share
limit 0
