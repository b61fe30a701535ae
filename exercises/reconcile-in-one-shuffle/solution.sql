SELECT paid_on, card, amount, sum(sign) AS surplus
FROM (
  SELECT paid_on, card, amount, 1 AS sign FROM till
  UNION ALL
  SELECT paid_on, card, amount, -1 AS sign FROM bank
)
GROUP BY paid_on, card, amount
HAVING surplus != 0
