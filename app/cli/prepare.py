"""`spark-forge prepare`: work done once, so that each start is quicker."""

import typer

from app.cli.startup import fail, read_settings


def prepare() -> None:
    """Archive Spark's classes, so that it starts sooner. Run it again after upgrading Java."""
    from app.confinement import ConfinementUnavailable, require_confinement
    from app.engine.class_archive import make_class_archive
    from app.engine.jvm_launcher import CLASS_ARCHIVE
    from app.limits import PlatformFault

    try:
        require_confinement()
        make_class_archive(read_settings(engine_quick_start=True))
    except (ConfinementUnavailable, PlatformFault, OSError) as error:
        fail(f"Spark's classes were not archived, so it will start more slowly. {error}")
    typer.echo(f"Spark's classes are archived in {CLASS_ARCHIVE}")
