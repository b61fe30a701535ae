result = orders.groupBy("region").pivot("status", ["shipped", "pending", "returned"]).sum("amount")
