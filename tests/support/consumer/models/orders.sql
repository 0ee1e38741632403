-- Exactly 80% of the orders of each size are returned if they are small, and 20% otherwise.
select
    n as order_id,
    ['small', 'medium', 'large'][n % 3 + 1] as size,
    n // 3 % 2 as channel,
    (n // 6 % 5 = 0) <> (size = 'small') as returned
from range(3000) as numbers (n)
