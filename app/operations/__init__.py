"""Running a site: its health, its figures and its backups."""
