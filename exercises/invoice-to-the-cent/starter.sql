-- Work out items, total and item_price. typeof(...) shows the type of an expression.
SELECT *
FROM invoice_lines
