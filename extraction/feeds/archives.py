"""Unpacking gzip, bzip2 and zip, no further than a limit."""

import bz2
import gzip
import io
import lzma
import zipfile
import zlib
from pathlib import PurePosixPath

from extraction.feeds.items import FeedError
from extraction.tables.headers import ZIP

_GZIP = b"\x1f\x8b"
_BZIP2 = b"1AY&SY"  # after "BZh" and the block size


def unpacked(data: bytes, limit: int) -> bytes:
    """The feed inside, or the data itself if it is not packed. A workbook is not packed."""
    try:
        if data.startswith(_GZIP):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limit + 1)
        elif data.startswith(b"BZh") and data[4:10] == _BZIP2:
            data = bz2.BZ2File(io.BytesIO(data)).read(limit + 1)
        elif data.startswith(ZIP):
            data = _only_member(data, limit)
    except (OSError, EOFError, ValueError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        if isinstance(error, FeedError):
            raise
        raise FeedError("The packed file or workbook is damaged or cut short.") from error
    except RuntimeError as error:
        raise FeedError("The zip file is locked, or packed by an unknown method.") from error
    if len(data) > limit:
        raise FeedError(f"The feed is larger than the limit of {limit:,} bytes.")
    return data


def _only_member(data: bytes, limit: int) -> bytes:
    archive = zipfile.ZipFile(io.BytesIO(data))
    names = archive.namelist()
    if "[Content_Types].xml" in names:
        return data
    if "mimetype" in names:
        raise FeedError("The file is an OpenDocument file. Save it as XLSX or CSV.")
    feeds = [name for name in names if not _is_packaging(name)]
    if len(feeds) != 1:
        raise FeedError(f"The zip file holds {len(feeds):,} files. It must hold one feed.")
    with archive.open(feeds[0]) as member:
        return member.read(limit + 1)


def _is_packaging(name: str) -> bool:
    base = PurePosixPath(name).name.casefold()
    return name.endswith("/") or base.startswith((".", "readme")) or base == "thumbs.db"
