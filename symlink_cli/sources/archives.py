"""Unpack gzip, tar and zip archives in memory, telling them by their content."""

from __future__ import annotations

import gzip
import posixpath
import tarfile
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from io import BufferedIOBase, BytesIO
from typing import IO

from symlink_cli.errors import SymlinkError
from symlink_cli.limits import MAX_FILES, MAX_TEXT_BYTES, MAX_UNPACKED_BYTES, MEGABYTE
from symlink_cli.sources.signatures import is_gzip, is_tar, is_zip
from symlink_cli.sources.trees import read_stream

# What a gzip of one file is called, as on arXiv, where such a file has no name of its own.
SINGLE_FILE = "main.tex"
_FIGURES = (
    ".pdf",
    ".png",
    ".jpg",
    ".jpeg",
    ".eps",
    ".ps",
    ".gif",
    ".tif",
    ".tiff",
    ".svg",
    ".mp4",
    ".zip",
    ".gz",
)
_DAMAGE = (OSError, EOFError, ValueError, zlib.error, tarfile.TarError, zipfile.BadZipFile, RuntimeError)
_HEADER = 512
_GZIP_WINDOW = 16 + zlib.MAX_WBITS


class Archive:
    """`members` holds what could be read. `damage` says why that is not all, if it is not."""

    def __init__(self, data: bytes, name: str) -> None:
        self.members: dict[str, bytes] = {}
        self.damage = ""
        self._name = name
        self._n_files = 0
        self._n_bytes = 0
        try:
            self._unpack(data)
        except _DAMAGE as error:
            self.damage = f"{name}: the archive is truncated or damaged ({error})"
            if is_gzip(data) and not self.members:
                self._salvage_single_file(data)

    def _salvage_single_file(self, data: bytes) -> None:
        with suppress(zlib.error):
            start = zlib.decompressobj(_GZIP_WINDOW).decompress(data, MAX_TEXT_BYTES)
            if not is_tar(start):
                self.members[SINGLE_FILE] = start

    def _unpack(self, data: bytes) -> None:
        if is_zip(data):
            self._unpack_zip(data)
            return
        stream = gzip.GzipFile(fileobj=BytesIO(data)) if is_gzip(data) else BytesIO(data)
        head = stream.read(_HEADER)
        stream.seek(0)
        if is_tar(head):
            self._unpack_tar(stream)
        else:
            self._add(SINGLE_FILE, 0, lambda: stream)

    def _unpack_tar(self, stream: BufferedIOBase) -> None:
        with tarfile.open(fileobj=_Metered(stream, self._check_size), mode="r|") as archive:
            for member in archive:
                self._add(
                    member.name,
                    member.size,
                    partial(archive.extractfile, member) if member.isfile() else None,
                )
            # A header that is cut short or corrupt looks to tarfile like the end of the archive.
            end = archive.offset
        stream.seek(end)
        ending = read_stream(stream, MEGABYTE)
        if len(ending) < _HEADER or any(ending[:_HEADER]):
            raise EOFError("its end is missing")

    def _unpack_zip(self, data: bytes) -> None:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            for member in archive.infolist():
                if member.flag_bits & 1:
                    raise SymlinkError(f"{self._name} is encrypted; unpack it first")
                if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise SymlinkError(f"{self._name} uses a compression other than deflate; unpack it first")
                opener = None if member.is_dir() else partial(archive.open, member)
                self._add(member.filename.replace("\\", "/"), member.file_size, opener)

    def _add(
        self, name: str, size: int, opener: Callable[[], IO[bytes] | BufferedIOBase | None] | None
    ) -> None:
        self._n_files += 1
        self._n_bytes += size
        self._check_size(self._n_bytes)
        if self._n_files > MAX_FILES:
            raise SymlinkError(f"{self._name} holds more than the limit of {MAX_FILES:,} files")
        name = posixpath.normpath(name).lstrip("/")
        if opener is None or name.startswith("../"):
            return
        stream = None if name.lower().endswith(_FIGURES) else opener()
        self.members[name] = read_stream(stream, MAX_TEXT_BYTES) if stream else b""

    def _check_size(self, n_bytes: int) -> None:
        if n_bytes > MAX_UNPACKED_BYTES:
            raise SymlinkError(
                f"{self._name} unpacks to more than the limit of {MAX_UNPACKED_BYTES // MEGABYTE} MB"
            )


class _Metered(BytesIO):
    """Counts what tarfile reads, since the size of an extended header is in no member's `size`."""

    def __init__(self, stream: BufferedIOBase, check: Callable[[int], None]) -> None:
        self._stream = stream
        self._check = check

    def read(self, size: int | None = -1) -> bytes:
        self._check(self._stream.tell())
        return self._stream.read1(size or -1)
