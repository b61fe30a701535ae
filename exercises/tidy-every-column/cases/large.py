import random
from datetime import date, timedelta
from decimal import Decimal

rng = random.Random(101)


def text(*values):
    return " " * rng.randrange(3) + rng.choice(values) + " " * rng.randrange(2)


def reading(value):
    return type(value)(-999) if rng.random() < 0.1 else value


rows = [
    (
        dock_id,
        text("Market Square", "Old Library", "Ferry Steps", "Observatory"),
        text("3.9", "4.2", ""),
        reading(rng.randrange(20)),
        reading(rng.randrange(50_000)),
        reading(Decimal(rng.randrange(1050, 1300)) / 100),
        reading(rng.randrange(-80, 300) / 10),
        rng.choice([None, text("", "jammed", "E17")]),
        rng.random() < 0.9,
        date(2025, 1, 1) + timedelta(days=rng.randrange(90)),
    )
    for dock_id in range(1, 1501)
]

result = spark.createDataFrame(
    rows,
    "dock_id int, station string, firmware string, free_slots smallint, unlocks bigint, "
    "battery_volts decimal(5,2), temp_c double, last_fault string, online boolean, checked_on date",
)
