"""Run tasks over a corpus: each reads files and writes one, unless that one is whole."""

import json
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from filelock import FileLock, Timeout

from polyseme.corpus.dask_cluster import dask_executor
from polyseme.errors import InputError, ResourceError
from polyseme.storage import arrays
from polyseme.storage.atomic import remove_drafts
from polyseme.storage.code_hash import code_hash
from polyseme.storage.part import digest
from polyseme.storage.progress import bar

Task: TypeAlias = Callable[..., None]
Job: TypeAlias = tuple[Any, ...]

_WORKER_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    # glibc would hand every large array back to the kernel, which costs the parser a quarter.
    "MALLOC_MMAP_THRESHOLD_": str(2**25),
    "MALLOC_TRIM_THRESHOLD_": str(2**28),
    # Where psutil is installed, loky would take a worker that has loaded the tagger for a leak.
    "LOKY_MAX_MEMORY_LEAK_SIZE": "2e9",
}


class Kind(NamedTuple):
    """Of the file that a task writes."""

    suffix: str
    is_whole: Callable[[Path], bool]


ARRAYS = Kind(".npz", arrays.is_whole)


@dataclass(frozen=True)
class Workers:
    executor: Executor
    folder: Path
    show_progress: bool

    def output(self, task: Task, job: Job, reads: str = "", kind: Kind = ARRAYS) -> Path:
        """Name a result after its task's code and arguments, whose files are named in the same way.

        `reads` stands for anything else that the task depends on.
        """
        arguments = json.dumps(
            [code_hash(task.__module__), reads, job], default=lambda path: path.name
        )
        return self.folder / task.__name__ / f"{digest(arguments.encode())[:24]}{kind.suffix}"

    def run(
        self,
        title: str | None,
        task: Task,
        jobs: Sequence[Job],
        reads: str = "",
        kind: Kind = ARRAYS,
    ) -> list[Path]:
        """Call `task(*job, output)` for each job, and return the outputs in order."""
        outputs = [self.output(task, job, reads, kind) for job in jobs]
        missing = {
            out: job for out, job in zip(outputs, jobs, strict=True) if not kind.is_whole(out)
        }
        futures = [self.executor.submit(task, *job, out) for out, job in missing.items()]
        try:
            show = self.show_progress and bool(title and futures)
            with bar(title or "", len(futures), show=show) as advance:
                for future in as_completed(futures):
                    future.result()
                    advance(1)
        except BrokenExecutor as error:
            raise ResourceError(
                "A worker process died, most likely for lack of memory. Run the same command "
                "with fewer --workers; finished work is kept."
            ) from error
        finally:
            for future in futures:
                future.cancel()
        return outputs


@contextmanager
def workers_in(
    folder: Path, count: int | None, scheduler: str | None, progress: bool
) -> Iterator[Workers]:
    """Take a work folder for this command alone, and start or reach the workers."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / ".lock").acquire(timeout=0)
    except Timeout as error:
        raise InputError(f"{folder}: another command is using it. Wait for that.") from error
    except OSError as error:
        raise InputError(f"{folder}: cannot be made ({error.strerror}). Name another.") from error
    with lock, dask_executor(scheduler, folder) if scheduler else local_executor(count) as executor:
        for stage in filter(Path.is_dir, folder.iterdir()):
            remove_drafts(stage)
        yield Workers(executor, folder, progress)


@contextmanager
def local_executor(count: int | None) -> Iterator[Executor]:
    if count == 1:
        with ThreadPoolExecutor(1) as thread:
            yield thread
        return
    # Unlike the standard pool, loky's does not run the caller's script again in each worker.
    import loky

    pool = loky.ProcessPoolExecutor(
        count, env=_WORKER_ENVIRONMENT, initializer=_follow, initargs=(os.getpid(),)
    )
    try:
        yield pool
    finally:
        pool.shutdown(kill_workers=True)


def _follow(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end this worker if the parent is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.getppid() == parent:  # On Windows a launcher may stand between the two.
        threading.Thread(target=watch, daemon=True).start()


def grouped(paths: Sequence[Path]) -> list[list[Path]]:
    """Group shards for the counting tasks. The groups do not depend on the number of workers."""
    size = min(max(len(paths) // 8, 1), 16)
    return [list(paths[start : start + size]) for start in range(0, len(paths), size)]
