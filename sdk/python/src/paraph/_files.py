"""Reads the files that a caller wants to send."""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any, Final, TypeAlias

from paraph import types

PDF: Final = "application/pdf"
DOCX: Final = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
MAX_BYTES = 50 << 20

Content: TypeAlias = bytes | bytearray | memoryview | IO[bytes] | os.PathLike[str]
File: TypeAlias = str | Content | tuple[str, Content]
"""A path, bytes, a binary file object, or a pair of a filename and its content."""


@dataclass(frozen=True)
class Upload:
    description: types.FileIn
    content: bytes = field(repr=False)


def read_files(files: File | Sequence[File], first_name: str | None = None) -> list[Upload]:
    """Reads each file whole, so that its upload can be repeated."""
    uploads: list[Upload] = []
    room = MAX_BYTES
    for file in _each(files):
        name, source = file if isinstance(file, tuple) else (_name_of(file), file)
        if first_name and not uploads:
            name = first_name
        content = _read(source, room + 1)
        if not content:
            raise ValueError(f"{name or 'The file'} is empty.")
        room -= len(content)
        if room < 0:
            raise ValueError(f"{name or 'The file'} takes the document past the limit of {MAX_BYTES >> 20} MB.")
        uploads.append(Upload(_describe(name, content), content))
    if not uploads:
        raise ValueError("There is no file to send.")
    return uploads


def _each(files: Any) -> Sequence[File]:
    is_list = isinstance(files, Sequence) and not isinstance(files, str | bytes | bytearray | memoryview)
    is_named = isinstance(files, tuple) and [isinstance(part, str) for part in files] == [True, False]
    return files if is_list and not is_named else [files]


def _name_of(source: str | Content) -> str:
    # The name of a temporary file can be its descriptor.
    path = source if isinstance(source, str | os.PathLike) else getattr(source, "name", None)
    return Path(path).name if isinstance(path, str | os.PathLike) else ""


def _read(source: str | Content, limit: int) -> bytes:
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source)
    if isinstance(source, str | os.PathLike):
        with open(source, "rb") as file:
            return file.read(limit)
    if not hasattr(source, "read"):
        raise TypeError(f"A file is a path, bytes or a binary file object, not {type(source).__name__}.")
    if not isinstance(source.read(0), bytes):
        raise TypeError('The file object does not give bytes. Open it with the mode "rb".')
    # A buffer that was just written, or sent before, stands at its end.
    if hasattr(source, "seekable") and source.seekable():
        source.seek(0)
    content = bytearray()
    # A pipe or a socket can return less than it was asked for.
    while len(content) < limit and (chunk := source.read(limit - len(content))):
        content += chunk
    return bytes(content)


def _describe(name: str, content: bytes) -> types.FileIn:
    """Goes by the content, since a name can be wrong. What is of neither kind is left to the service to explain."""
    is_docx = content.startswith(b"PK\x03\x04") and b"word/" in content
    if not is_docx and b"%PDF-" not in content[:1024]:
        is_docx = name.lower().endswith(".docx")
    # A name on disk need not be UTF-8.
    name = name.encode(errors="replace").decode()
    return {
        "filename": name or ("document.docx" if is_docx else "document.pdf"),
        "content_type": DOCX if is_docx else PDF,
        "size_bytes": len(content),
        "file_revision": hashlib.sha256(content).hexdigest(),
    }
