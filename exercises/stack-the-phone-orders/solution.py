result = orders.unionByName(phone_orders, allowMissingColumns=True)
