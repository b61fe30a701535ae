result = customers.join(order_lines, "customer_id", "anti").select("customer_id", "name")
