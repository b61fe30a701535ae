from pyspark.sql import functions as F

measured = ~F.isnan("celsius") & (F.col("celsius") != -999)
result = (
    readings.repartition("site")
    .groupBy("site")
    .agg(
        F.count_distinct("sensor").alias("sensors"),
        F.size(
            F.array_distinct(F.collect_list(F.expr("if(status = 'fault', sensor, NULL)")))
        ).alias("faulty_sensors"),
        F.avg(F.when(measured, (F.col("celsius") > 8).cast("int"))).alias("warm_share"),
        F.max(F.when(measured, F.struct("celsius", "reading_id", "sensor")))["sensor"].alias(
            "peak_sensor"
        ),
    )
)
