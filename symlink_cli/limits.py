"""How much input the reader takes. docs/input.md states each of these."""

MEGABYTE = 1024 * 1024

MAX_UNPACKED_BYTES = 256 * MEGABYTE
MAX_TEXT_BYTES = 32 * MEGABYTE
MAX_FILES = 20_000
MAX_INCLUDE_DEPTH = 50

# Expansion is counted in characters produced or searched: a fixed allowance, and more for each
# character of source. A macro call in a file has its own allowance, and the whole paper has one.
CALL_EXPANSION = 300_000
PAPER_EXPANSION = 10_000_000
EXPANSION_PER_CHARACTER = 40

# What one paper of a corpus may take by default. docs/corpus.md states these.
PAPER_SECONDS = 300
PAPER_MEGABYTES = 2048
