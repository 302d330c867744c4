"""What a verifier needs again later, kept in a temporary file once it outgrows a little memory."""

import io
import pickle
import weakref
from dataclasses import dataclass
from tempfile import SpooledTemporaryFile
from typing import IO, Generic, TypeVar

Kept = TypeVar("Kept", covariant=True)
Item = TypeVar("Item")
_MEMORY_BYTES = 32 * 2**20


class Shelf:
    def __init__(self) -> None:
        self.file: IO[bytes] = SpooledTemporaryFile(_MEMORY_BYTES)  # noqa: SIM115
        weakref.finalize(self, self.file.close)

    def keep(self, item: Item) -> "Shelved[Item]":
        start = self.file.seek(0, io.SEEK_END)
        return Shelved(self, start, self.file.write(pickle.dumps(item, pickle.HIGHEST_PROTOCOL)))


@dataclass(frozen=True)
class Shelved(Generic[Kept]):
    shelf: Shelf
    start: int
    size: int

    def load(self) -> Kept:
        self.shelf.file.seek(self.start)
        item: Kept = pickle.loads(self.shelf.file.read(self.size))  # only what `keep` wrote
        return item
