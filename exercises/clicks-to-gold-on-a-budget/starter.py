from pyspark.sql import Window
from pyspark.sql import functions as F


def to_silver(bronze):
    # One row for each usable click.
    return bronze


def to_visits(silver):
    # One row for each visit: where it landed, and its clicks.
    return silver


def to_gold(visits):
    # One row for each section.
    return visits


result = clicks.transform(to_silver).transform(to_visits).transform(to_gold)
