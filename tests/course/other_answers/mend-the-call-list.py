result = (
    orders.fillna({"status": "unset", "region": "head office"})
    .where("status <> 'cancelled'")
    .where("discount IS NULL OR amount >= 150")
    .selectExpr("order_id", "amount AS order_value", "region AS desk")
)
