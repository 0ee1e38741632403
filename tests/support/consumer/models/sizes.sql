select unnest(['small', 'medium']) as size, unnest([1, 2]) as litres
