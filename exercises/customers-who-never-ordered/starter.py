# Keep the customers who have no row in order_lines.
result = customers
