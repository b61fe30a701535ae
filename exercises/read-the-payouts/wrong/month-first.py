result = spark.read.csv(
    "payouts.csv",
    schema="payout_id int, account string, paid_on date, amount decimal(10,2), note string",
    header=True,
    sep=";",
    nullValue="-",
    dateFormat="MM.dd.yyyy",
)
