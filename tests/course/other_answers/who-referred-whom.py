names = customers.selectExpr("customer_id AS referred_by", "name AS referrer")
result = names.join(customers, "referred_by", "right").drop("referred_by", "region")
