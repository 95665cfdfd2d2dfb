"""An existing Dask cluster as the executor. Its workers must share our files."""

import uuid
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from polyseme.errors import ResourceError
from polyseme.version import VERSION

if TYPE_CHECKING:
    from distributed import Client

TIMEOUT = 5  # Seconds to wait for the scheduler, and three times that for its first worker.


@contextmanager
def dask_executor(address: str, work: Path) -> Iterator[Executor]:
    try:
        from distributed import Client, KilledWorker
        from distributed.client import ClosedClientError
    except ImportError as error:
        raise ResourceError("--scheduler needs Dask. Install Polyseme's `dask` extra.") from error
    try:
        client = Client(address, timeout=TIMEOUT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ResourceError(
            f"{address}: no Dask scheduler answers there. Start one with `dask scheduler`, and "
            "give the address that it prints."
        ) from error
    with client:
        try:
            _check_workers(client, address, work)
            yield client.get_executor(pure=False)
        except KilledWorker as error:
            raise ResourceError(
                "One task killed several workers, most likely for lack of memory. Give them more "
                "and run the same command; finished work is kept."
            ) from error
        except (CancelledError, OSError, ClosedClientError, RuntimeError) as error:
            if client.status == "running" and not isinstance(error, CancelledError):
                raise
            raise ResourceError(
                f"{address}: the Dask scheduler was lost. Start it again and run the same "
                "command; finished work is kept."
            ) from error


def _check_workers(client: "Client", address: str, work: Path) -> None:
    try:
        client.wait_for_workers(1, timeout=3 * TIMEOUT)
    except TimeoutError as error:
        raise ResourceError(
            f"{address}: the scheduler has no workers. Start some with `dask worker {address}`."
        ) from error
    marker = work / f".marker-{uuid.uuid4().hex}"
    marker.touch()
    try:
        reports = client.run(_report, marker, on_error="return")
    finally:
        marker.unlink()
    for worker, report in reports.items():
        if isinstance(report, Exception) or report[0] != VERSION:
            raise ResourceError(f"the worker {worker} lacks Polyseme {VERSION}. Install it there.")
        if not report[1]:
            raise ResourceError(
                f"the worker {worker} cannot see or write to {work}. Put it on storage "
                "that every worker mounts at that path."
            )


def _report(marker: Path) -> tuple[str, bool]:
    import os

    return VERSION, marker.exists() and os.access(marker.parent, os.W_OK)
