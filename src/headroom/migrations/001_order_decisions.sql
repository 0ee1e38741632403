-- Format 1: rewrites decisions
-- It has a second row, for the flagged class. The first row must be the one for the primary metric.
select * from decisions
order by scope = 'outcome' desc
