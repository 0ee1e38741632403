-- Named like one of Headroom's results.
select count(*) as orders from {{ ref('orders') }}
