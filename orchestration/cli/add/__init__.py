"""`oncohort add`: one command per source."""

import typer

from oncohort.orchestration.cli.add.cbioportal import cbioportal
from oncohort.orchestration.cli.add.geo import geo
from oncohort.orchestration.cli.add.hgnc import hgnc
from oncohort.orchestration.cli.add.table import table
from oncohort.orchestration.cli.add.tcga import tcga
from oncohort.orchestration.cli.add.tumors import tumors

add = typer.Typer(
    help="Add a study. `oncohort refresh` then loads it.", no_args_is_help=True, rich_markup_mode=None
)
for command in (cbioportal, tcga, geo, table, tumors, hgnc):
    add.command()(command)
