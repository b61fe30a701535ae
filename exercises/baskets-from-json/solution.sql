SELECT
  checkout_id,
  variant_get(doc, '$.customer.city', 'string') AS city,
  variant_get(doc, '$.extras.coupon', 'string') AS coupon,
  coalesce(
    aggregate(
      variant_get(doc, '$.items', 'array<struct<qty:int,cents:int>>'),
      0,
      (so_far, item) -> so_far + coalesce(item.qty, 1) * item.cents
    ),
    0
  ) AS total_cents
FROM (SELECT checkout_id, try_parse_json(payload) AS doc FROM checkouts)
WHERE doc IS NOT NULL
