select * from (values (7001, 'large', 1), (7002, 'small', 0)) as new_orders (order_id, size, channel)
