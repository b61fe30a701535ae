import random

rng = random.Random(1103)


def level():
    return rng.choices([rng.randrange(180), None, -999], weights=[88, 9, 3])[0]


sites = ["bridge", "park", "roof", "school", "tunnel"]
rows = [(site, hour, level(), level(), level()) for site in sites for hour in range(400)]

result = spark.createDataFrame(rows, "site string, hour int, no2 int, ozone int, pm10 int")
