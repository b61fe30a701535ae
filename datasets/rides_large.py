import random

rng = random.Random(303)
rows = [
    (
        ride_id,
        rng.choices([10, 20, 30, 40, 50], weights=[40, 25, 20, 12, 3])[0],
        rng.choices(["member", "casual"], weights=[65, 35])[0],
        rng.randrange(1, 90),
        rng.randrange(200) / 10,
    )
    for ride_id in range(1, 2001)
]

result = spark.createDataFrame(
    rows, "ride_id int, station_id int, rider string, minutes int, km double"
)
