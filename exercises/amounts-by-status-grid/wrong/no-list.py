result = orders.groupBy("region").pivot("status").sum("amount").drop("cancelled").fillna(0)
