import random

rng = random.Random(1203)
owners = ["St Mary's", "ST MARY'S", "St Marys", "Rosemary's", "King's", "Old"]
places = ["Gate", "Lane", "Quay", "Square"]
rows = [
    (station_id, f"{rng.choice(owners)} {rng.choice(places)}", rng.choice(["centre", "hills"]))
    for station_id in range(1, 1001)
]

result = spark.createDataFrame(rows, "station_id int, name string, district string")
