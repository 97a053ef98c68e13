"""Tell what each symbol in a LaTeX paper means. The public functions are in `symlink_cli.api`."""

__version__ = "0.1.0"
