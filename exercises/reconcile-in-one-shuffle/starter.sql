WITH only_till AS (
  SELECT paid_on, card, amount FROM till EXCEPT ALL SELECT paid_on, card, amount FROM bank
), only_bank AS (
  SELECT paid_on, card, amount FROM bank EXCEPT ALL SELECT paid_on, card, amount FROM till
)
SELECT paid_on, card, amount, count(*) AS surplus FROM only_till GROUP BY paid_on, card, amount
UNION ALL
SELECT paid_on, card, amount, -count(*) FROM only_bank GROUP BY paid_on, card, amount
