digits = "regexp_extract_all(reverse(tracking), '[0-9]', 0)"
products = f"transform({digits}, (d, i) -> int(d) * (i + 1))"
valid = f"tracking RLIKE '^[0-9]+$' AND aggregate({products}, 0, (a, b) -> a + b) % 10 = 0"
result = parcels.selectExpr("parcel_id", f"coalesce({valid}, false) AS is_valid")
