from pyspark.sql import functions as F

PATTERN = r"^([A-Z]{3})[-_ ]?([0-9]{1,4})$"
text = F.upper(F.trim("typed"))
letters = F.regexp_extract(text, PATTERN, 1)
digits = F.regexp_extract(text, PATTERN, 2)
tag = F.concat(letters, F.lit("-"), F.lpad(digits, 4, "0"))

result = assets.select("asset_id", F.when(text.rlike(PATTERN), tag).alias("tag"))
