from pyspark.sql import functions as F

# Work out items, total and item_price. result.dtypes shows the types that you have so far.
result = invoice_lines
