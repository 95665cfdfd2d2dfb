"""Plain arrays on disk."""

import io
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Literal

import numpy as np

from polyseme.algebra import Array
from polyseme.storage.atomic import writing

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def save(path: Path, arrays: Mapping[str, Array], compression: int = zipfile.ZIP_STORED) -> None:
    """Write an `.npz` file. Unlike NumPy's, its bytes depend on the arrays alone."""
    with writing(path) as draft:
        _write(draft, arrays, compression)


def to_bytes(arrays: Mapping[str, Array], compression: int = zipfile.ZIP_STORED) -> bytes:
    _write(file := io.BytesIO(), arrays, compression)
    return file.getvalue()


def _write(to: Path | IO[bytes], arrays: Mapping[str, Array], compression: int) -> None:
    with zipfile.ZipFile(to, "w") as archive:
        for name, array in arrays.items():
            member = zipfile.ZipInfo(f"{name}.npy")
            member.compress_type = compression
            with archive.open(member, "w", force_zip64=True) as file:
                np.lib.format.write_array(file, np.asarray(array), allow_pickle=False)


def is_whole(path: Path) -> bool:
    """Tell whether an `.npz` file is there, with the checksums that it was written with."""
    try:
        with zipfile.ZipFile(path) as archive:
            return bool(archive.namelist()) and archive.testzip() is None
    except Exception:  # Each decompressor has its own errors.
        return False


def load(path: Path | IO[bytes], *names: str) -> dict[str, Array]:
    """Read the named arrays of an `.npz` file, or all of them."""
    with np.load(path) as archive:
        return {name: archive[name] for name in names or archive.files}


def view(content: bytes) -> dict[str, Array]:
    """Read a checked `.npz` file in memory. Its large arrays of bytes are not copied."""
    file, found = io.BytesIO(content), {}
    with zipfile.ZipFile(file) as archive:
        for member in archive.infolist():
            with archive.open(member) as stream:
                start, name = file.tell(), member.filename.removesuffix(".npy")
                np.lib.format.read_magic(stream)
                shape, is_fortran, kind = np.lib.format.read_array_header_1_0(stream)
                # Wider numbers would not be aligned.
                if member.compress_type == zipfile.ZIP_STORED and kind.itemsize == 1:
                    order: Literal["C", "F"] = "F" if is_fortran else "C"
                    found[name] = np.ndarray(
                        shape, kind, content, start + stream.tell(), None, order
                    )
                else:
                    stream.seek(0)
                    found[name] = np.lib.format.read_array(stream)
    return found


def load_strings(path: Path | IO[bytes], name: str) -> list[str]:
    return unpack(load(path, name)[name])


def load_table(path: Path | IO[bytes], names: str, values: str) -> dict[str, Any]:
    """Read packed strings and the array that goes with them as a dictionary."""
    stored = load(path, names, values)
    return dict(zip(unpack(stored[names]), stored[values].tolist(), strict=True))


def pack(strings: Iterable[str]) -> Array:
    """Store strings that hold no line feed as one array of bytes."""
    return np.frombuffer("".join(f"{string}\n" for string in strings).encode(), np.uint8)


def unpack(array: Array) -> list[str]:
    return array.tobytes().decode().split("\n")[:-1]


class Packed(Sequence[str]):
    """Packed strings, each of which is decoded when it is asked for."""

    def __init__(self, array: Array) -> None:
        self._bytes = array.tobytes()
        self._starts = np.append(0, np.flatnonzero(array == ord("\n")) + 1).data

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, number: int) -> str:  # type: ignore[override]
        return self._bytes[self._starts[number] : self._starts[number + 1] - 1].decode()

    def __iter__(self) -> Iterator[str]:
        return iter(unpack(np.frombuffer(self._bytes, np.uint8)))


def squeeze(numbers: Array) -> Array:
    """Lay small non-negative integers out byte by byte, which compresses far better."""
    narrow = numbers.astype(np.min_scalar_type(int(numbers.max(initial=0))).newbyteorder("<"))
    return np.ascontiguousarray(np.moveaxis(narrow[..., None].view(np.uint8), -1, 0))


def expand(planes: Array) -> Array:
    """Undo `squeeze`."""
    interleaved = np.ascontiguousarray(np.moveaxis(planes, 0, -1))
    return interleaved.view(f"<u{len(planes)}")[..., 0]


def put_sparse(name: str, matrix: "csr_array") -> dict[str, Array]:
    parts = {"data": matrix.data, "indices": matrix.indices, "indptr": matrix.indptr}
    return {f"{name}.{part}": a for part, a in (parts | {"shape": np.array(matrix.shape)}).items()}


def get_sparse(path: Path, name: str) -> "csr_array":
    from scipy.sparse import csr_array

    *parts, shape = load(
        path, *(f"{name}.{p}" for p in ("data", "indices", "indptr", "shape"))
    ).values()
    return csr_array(tuple(parts), shape=tuple(shape))
