-- The refund gives away whether the order was returned.
select *, returned as refund from {{ ref('orders') }}
