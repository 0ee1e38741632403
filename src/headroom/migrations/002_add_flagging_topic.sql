-- Format 1: rewrites summary
-- The topic `flagging` marks `flagging_ceilings` as worth showing. Format 1 always showed it, without a statement.
select * from summary
union all by name
select 'flagging' as topic, '' as statement, max(position) + 1 as position from summary
