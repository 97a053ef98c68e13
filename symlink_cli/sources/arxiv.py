"""Fetch a paper's source from arXiv by its id, politely, into the user's cache."""

from __future__ import annotations

import os
import re
import time
from pathlib import Path
from typing import TYPE_CHECKING

from symlink_cli import __version__
from symlink_cli.errors import SymlinkError
from symlink_cli.formats.files import replacing, reporting
from symlink_cli.limits import MAX_UNPACKED_BYTES, MEGABYTE
from symlink_cli.sources.text import NoSourceError

if TYPE_CHECKING:
    from urllib.error import HTTPError

# arXiv asks programs to use this host, and to leave three seconds between requests.
BASE_URL = "https://export.arxiv.org"
PAUSE_SECONDS = 3.0
_ATTEMPTS = 4
_MAX_WAIT_SECONDS = 120
# A mistaken header must not lock the user out for good.
_MAX_ASKED_SECONDS = 24 * 3600
_TIMEOUT_SECONDS = 30

# The archives that had ids before April 2007. Naming them keeps a mistyped path off the network.
_ARCHIVES = (
    "acc-phys|adap-org|alg-geom|ao-sci|astro-ph|atom-ph|bayes-an|chao-dyn|chem-ph|cmp-lg|comp-gas|cond-mat|cs|"
    "dg-ga|funct-an|gr-qc|hep-ex|hep-lat|hep-ph|hep-th|math|math-ph|mtrl-th|nlin|nucl-ex|nucl-th|patt-sol|"
    "physics|plasm-ph|q-alg|q-bio|quant-ph|solv-int|supr-con"
)
_MONTH = r"\d\d(?:0[1-9]|1[0-2])"
_ID = re.compile(
    rf"(?:(?P<new>{_MONTH}\.\d{{4,5}})|(?P<archive>{_ARCHIVES})(?:\.[a-z-]+)?/?(?P<old>{_MONTH}\d{{3}}))"
    r"(?P<version>v\d+)?",
    re.IGNORECASE | re.ASCII,
)
_REFERENCE = re.compile(
    r"(?:arxiv:\s*|(?:https?://)?(?:(?:www|export)\.)?arxiv\.org/(?:abs|pdf|html|src|e-print|format)/"
    r"|(?:https?://(?:dx\.)?doi\.org/)?10\.48550/arxiv\.)(?P<id>.*?)(?:\.pdf)?/?(?:[?#].*)?",
    re.IGNORECASE,
)


def plain_id(text: str) -> str | None:
    """An id in its usual form. An old one gets back the slash that it lacks in arXiv's bulk files."""
    match = _ID.fullmatch(text)
    if not match:
        return None
    return ((match["new"] or f"{match['archive']}/{match['old']}") + (match["version"] or "")).lower()


def find_id(text: str) -> str | None:
    """The id in `arXiv:ID`, in an arxiv.org address or standing alone; None for any other text."""
    reference = _REFERENCE.fullmatch(text.strip())
    found = plain_id(reference["id"] if reference else text.strip())
    if reference and not found:
        raise SymlinkError(f"{text}: not an arXiv id, which looks like 2006.11239 or hep-th/9711200")
    return found


def fetch(arxiv_id: str) -> Path:
    """The cached source, downloaded first if need be. Its name is the id without a slash."""
    from filelock import FileLock
    from platformdirs import user_cache_path

    folder = Path(os.environ.get("SYMLINK_CACHE_DIR") or user_cache_path("symlink")) / "arxiv"
    path = folder / f"{arxiv_id.replace('/', '')}.gz"
    if path.is_file():
        return path
    with reporting("write", folder):
        folder.mkdir(parents=True, exist_ok=True)
        # The lock makes the pause hold across all of the user's processes.
        with FileLock(folder / "lock"):
            if not path.is_file():
                data = _source(_download(arxiv_id, folder / "next-request"), arxiv_id)
                with replacing(path) as temporary:
                    temporary.write_bytes(data)
    return path


def _download(arxiv_id: str, stamp: Path) -> bytes:
    """The date of `stamp` is the earliest time for a request, so that it binds the next run too."""
    from http.client import HTTPException
    from urllib.error import HTTPError

    base = (os.environ.get("SYMLINK_ARXIV_URL") or BASE_URL).rstrip("/")
    if not base.startswith(("http://", "https://")):
        raise SymlinkError(f"SYMLINK_ARXIV_URL must start with https:// or http://, not {base}")
    for _ in range(_ATTEMPTS):
        wait = stamp.stat().st_mtime - time.time() if stamp.exists() else 0.0
        if wait > _MAX_WAIT_SECONDS:
            raise SymlinkError(
                f"arXiv is busy and asks to wait {wait:.0f} seconds; try {arxiv_id} again then"
            )
        time.sleep(max(0.0, wait))
        pause = PAUSE_SECONDS
        try:
            return _get(f"{base}/e-print/{arxiv_id}")
        except HTTPError as error:
            with error:
                pause = max(PAUSE_SECONDS, _asked_wait(error, arxiv_id))
        except (OSError, HTTPException, ValueError) as error:
            reason = getattr(error, "reason", error)
            raise SymlinkError(
                f"cannot download arXiv:{arxiv_id} from {base}: {reason}. Check the network connection"
            ) from error
        finally:
            stamp.touch()
            os.utime(stamp, (time.time() + pause,) * 2)
    raise SymlinkError(f"arXiv is too busy to send {arxiv_id} ({_ATTEMPTS} attempts); try again later")


def _get(url: str) -> bytes:
    from http.client import IncompleteRead
    from urllib.request import Request, urlopen

    request = Request(url, headers={"User-Agent": f"symlink-cli/{__version__} (LaTeX notation glossary)"})
    with urlopen(request, timeout=_TIMEOUT_SECONDS) as response:
        size = response.length or 0
        data: bytes = response.read(MAX_UNPACKED_BYTES + 1) if size <= MAX_UNPACKED_BYTES else b""
    if max(size, len(data)) > MAX_UNPACKED_BYTES:
        raise SymlinkError(f"{url} is larger than the limit of {MAX_UNPACKED_BYTES // MEGABYTE} MB")
    if len(data) < size:
        raise IncompleteRead(data, size - len(data))
    return data


def _asked_wait(error: HTTPError, arxiv_id: str) -> float:
    """The seconds to wait before another attempt. An answer that waiting will not change is an error."""
    from email.utils import mktime_tz, parsedate_tz

    if error.code in (404, 410):
        raise SymlinkError(f"arXiv has no paper {arxiv_id}, or no source for it")
    if error.code not in (429, 500, 502, 503, 504):
        raise SymlinkError(f"arXiv refused to send {arxiv_id}: HTTP {error.code} {error.reason}")
    header = error.headers.get("Retry-After", "").strip()
    date = parsedate_tz(header)
    seconds = float(header) if header.isdecimal() else mktime_tz(date) - time.time() if date else 0.0
    return min(seconds, _MAX_ASKED_SECONDS)


def _source(data: bytes, arxiv_id: str) -> bytes:
    """Keep what is not a source out of the cache."""
    if data.startswith(b"%PDF"):
        raise NoSourceError(f"arXiv:{arxiv_id} was submitted as a PDF only, so it has no LaTeX source")
    if not data or data[:200].lstrip().lower().startswith((b"<!doctype", b"<html")):
        raise SymlinkError(f"arXiv sent a web page or nothing instead of the source of {arxiv_id}")
    return data
