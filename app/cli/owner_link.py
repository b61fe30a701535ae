"""`spark-forge owner-link`: a way in for the owner that leaves nothing in the server's log."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from app.cli.startup import open_data, read_settings


def owner_link(
    data_dir: Annotated[Path | None, typer.Option(help="As for `serve`.")] = None,
) -> None:
    """Print a new sign-in link for the owner. The earlier one stops working."""
    from app.accounts.access import public_address
    from app.accounts.owner import OwnerLink

    settings = read_settings(data_dir=data_dir)
    with ExitStack() as stack:
        link = OwnerLink(open_data(settings, stack))
    address = public_address(settings) or f"http://localhost:{settings.port}"
    typer.echo(f"{address}/sign-in/{link.secret}")
