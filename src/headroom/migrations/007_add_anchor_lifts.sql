-- Format 2: adds anchor_lifts
-- Only the pooled lift of `neighbour_rates` was stored, so the table is empty.
select 0 as distance, 0 as anchors, 0.0 as lift, 0.0 as standard_error
limit 0
