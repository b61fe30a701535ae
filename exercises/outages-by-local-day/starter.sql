-- Give each outage one row for each local day, then measure its overlap with that day.
SELECT *
FROM outages
