"""The queue in PostgreSQL. Procrastinate hands out the jobs, and our table follows them."""
