"""The largest input that is accepted. Each is well above the biggest public study."""

GIGABYTE = 10**9

DOWNLOAD_BYTES = 20 * GIGABYTE
UNPACKED_BYTES = 100 * GIGABYTE
ARCHIVE_MEMBERS = 100_000
#: Clinical, meta and panel files are read whole; genomic tables are streamed and have no such limit.
WHOLE_FILE_BYTES = 1 * GIGABYTE
LINE_CHARACTERS = 20_000_000
COLUMNS = 500_000
LINES_ABOVE_HEADER = 1_000
