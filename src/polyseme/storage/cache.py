"""The user's cache, in which a resource is either whole or absent."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

import platformdirs

from polyseme.errors import InputError, ModelError, ResourceError
from polyseme.storage.atomic import remove_drafts, writing


def cache_folder() -> Path:
    return Path(os.environ.get("POLYSEME_CACHE") or platformdirs.user_cache_dir("polyseme"))


def cached(
    name: str,
    title: str,
    fetch: Callable[[Path], None],
    is_whole: Callable[[Path], bool] = Path.is_dir,
    *,
    is_download: bool = False,
) -> Path:
    """Return a resource's folder. Unless that is whole, `fetch` fills an empty one first."""
    folder = cache_folder() / name
    if is_whole(folder):
        return folder

    from filelock import FileLock

    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.parent / "lock"):
            if not is_whole(folder):
                remove_drafts(folder.parent)
                with writing(folder) as draft:
                    draft.mkdir()
                    fetch(draft)
                    shutil.rmtree(folder, ignore_errors=True)
    except (InputError, ModelError):
        raise
    except Exception as error:  # The download libraries share no base class.
        cause = " ".join(str(error).split()) or type(error).__name__
        if not is_download:
            raise ResourceError(
                f"{title} could not be made in {folder.parent} ({cause}). Make room there, or "
                "name another folder in POLYSEME_CACHE."
            ) from error
        raise ResourceError(
            f"{title} is not in {folder.parent} and could not be fetched ({cause}). "
            "Run `polyseme download` with a network connection, or run it on another machine "
            "and copy that folder here (POLYSEME_CACHE names another folder)."
        ) from error
    return folder
