result = customers.join(order_lines, "customer_id", "semi").select("customer_id", "name")
