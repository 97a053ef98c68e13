"""Tell an archive by its first bytes, without importing the modules that unpack it."""

from __future__ import annotations


def is_gzip(data: bytes) -> bool:
    return data.startswith(b"\x1f\x8b")


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def is_tar(data: bytes) -> bool:
    return data[257:263] in (b"ustar\0", b"ustar ")


def is_archive(data: bytes) -> bool:
    return is_gzip(data) or is_zip(data) or is_tar(data)
