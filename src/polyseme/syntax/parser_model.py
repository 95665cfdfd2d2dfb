"""spaCy's small English pipeline: the installed package, or else conda-forge's copy."""

import importlib.util
import tempfile
from pathlib import Path

from polyseme.storage import mirrors
from polyseme.storage.cache import cache_folder, cached
from polyseme.storage.part import digest, short_hash

NAME = "en_core_web_sm-3.8.0"
PACKAGE = "spacy-model-en_core_web_sm ==3.8.0"
SHA256 = bytes.fromhex("27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121")
CONTENT = "774fddd7fbe9"  # A hash of the unpacked files.


def parser_folder(*, check: bool = False) -> Path:
    """Return the pipeline's folder, for `spacy.load`. It is fetched if this is its first use.

    With `check`, it is also fetched again if it is damaged.
    """
    package = importlib.util.find_spec("en_core_web_sm")
    if package and package.origin and (installed := Path(package.origin).parent / NAME).is_dir():
        return installed
    return (
        cached(
            NAME,
            f"The parser model {NAME}",
            _fetch,
            _is_whole if check else Path.is_dir,
            is_download=True,
        )
        / NAME
    )


def _is_whole(folder: Path) -> bool:
    files = sorted(path.as_posix() for path in (folder / NAME).rglob("[!.]*") if path.is_file())
    return short_hash([digest(Path(file).read_bytes()) for file in files]) == CONTENT


def _fetch(folder: Path) -> None:
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    from polyseme.storage.progress import bar

    with (
        bar(f"Fetching the parser model {NAME} (13 MB) into {cache_folder()}", None),
        tempfile.TemporaryDirectory(dir=folder) as scratch,
        ThreadPoolExecutor(1) as thread,  # A notebook's own thread already runs an event loop.
    ):
        thread.submit(asyncio.run, _download(Path(scratch))).result()
        Path(scratch, "package", "site-packages", "en_core_web_sm", NAME).rename(folder / NAME)


async def _download(scratch: Path) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    client = Client(timeout=mirrors.TIMEOUT)
    gateway = Gateway(cache_dir=scratch / "index", client=client)
    found = await gateway.query([mirrors.conda_forge()], ["noarch"], [PACKAGE], recursive=False)
    urls = [record.url for record in found[0] if record.sha256 == SHA256]
    if not urls:
        raise LookupError(f"conda-forge lists no {PACKAGE} with the expected hash")
    digest, _ = await download_and_extract(client, urls[0], scratch / "package")
    if digest != SHA256:
        raise ValueError("the download has the wrong SHA-256 hash")
