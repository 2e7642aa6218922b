"""`oncohort add`: one command per source."""

import typer

from oncohort.orchestration.cli.add.cbioportal import cbioportal

add = typer.Typer(
    help="Add a study. `oncohort refresh` then loads it.", no_args_is_help=True, rich_markup_mode=None
)
add.command()(cbioportal)
