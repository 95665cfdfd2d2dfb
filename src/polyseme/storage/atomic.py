"""Files and folders that appear whole or not at all."""

import errno
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

DRAFTS = ".draft-*"
_NO_ROOM = errno.ENOSPC, errno.EDQUOT, errno.EFBIG


@contextmanager
def writing(path: Path) -> Iterator[Path]:
    """Yield a draft path, as yet unused, and rename it to `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".draft-{uuid.uuid4().hex[:12]}-{path.name}")
    try:
        yield draft
        draft.replace(path)
    except OSError as error:
        if error.errno in _NO_ROOM or error.filename == str(draft):  # Name the place that is meant.
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise
    finally:
        _remove(draft)


def remove_drafts(folder: Path) -> None:
    """Delete what killed writers left in a folder whose lock the caller holds."""
    for draft in folder.glob(DRAFTS):
        _remove(draft)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
