"""`python -m oncohort.orchestration` is the `oncohort` command."""

from oncohort.orchestration.cli import main

main()
