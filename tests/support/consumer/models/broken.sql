{{ config(materialized='table') }}

-- Fails, and has nothing to do with Headroom.
select error('broken on purpose') as fault
