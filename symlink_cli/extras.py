"""Optional dependencies."""

from importlib.util import find_spec

from symlink_cli.errors import SymlinkError

_MODULES = {"dask": "distributed", "parquet": "pyarrow", "plot": "matplotlib"}


def require_extra(extra: str, option: str) -> None:
    """Refuse an option whose library is missing, before any work is done."""
    if find_spec(_MODULES[extra]) is None:
        raise SymlinkError(f"{option} needs the {extra} extra: pip install {_MODULES[extra]}")
