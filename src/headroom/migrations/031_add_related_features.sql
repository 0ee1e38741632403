-- Format 2: adds related_features
-- There were no related tables, so the table is empty.
select '' as name, '' as feature, 0.0 as importance
limit 0
