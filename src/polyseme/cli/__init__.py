"""The `polyseme` command. Each subcommand imports what it needs when it runs, so help is quick."""

import atexit
import gc
import io
import logging
import os
import sys
import warnings
from typing import Annotated

import typer

import polyseme
from polyseme.cli import (
    build,
    cluster,
    compare,
    discover,
    distil,
    download,
    evaluate,
    index,
    search,
    senses,
    serve,
    similar,
    sketch,
    tag,
    train,
    train_encoder,
)

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    tag.tag,
    senses.senses,
    similar.similar,
    sketch.sketch,
    cluster.cluster,
    compare.compare,
    index.index,
    search.search,
    discover.discover,
    build.build,
    train.train,
    evaluate.evaluate,
    download.download,
    serve.serve,
    train_encoder.train_encoder,
    distil.distil,
):
    app.command()(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"polyseme {polyseme.__version__}")
        raise typer.Exit


@app.callback()
def _overview(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Tell which sense each word of an English text has, and learn a domain's senses."""


class _OneLine(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        from polyseme.formats.table import printable

        level = f"{record.levelname.lower()}: " if record.levelno >= logging.WARNING else ""
        return level + printable(record.getMessage())


class WithoutTorch:
    """spaCy imports PyTorch wherever it is installed, which would double the time to start."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name == "torch":
            raise ModuleNotFoundError(name=name)


def main() -> None:
    # The tagger has threads of its own, which BLAS's would only get in the way of.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(200_000)  # Each full collection walks the whole inventory, and finds nothing.
    atexit.register(gc.freeze)  # Freeing the caches one by one would take a second.
    if not {train_encoder.NAME, distil.NAME} & set(sys.argv[1:2]):
        sys.meta_path.insert(0, WithoutTorch())
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    # loky takes a build's large arrays for a leak, and restarts the worker, which does no harm.
    warnings.filterwarnings("ignore", "A worker .* while some jobs", UserWarning)
    handler = logging.StreamHandler()
    handler.setFormatter(_OneLine())
    log = logging.getLogger("polyseme")
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    for name in ("client", "batched"):  # They log a traceback for what we say in one line.
        logging.getLogger(f"distributed.{name}").disabled = True
    try:
        app(prog_name="polyseme")
    except polyseme.PolysemeError as error:
        log.error("%s", error)
        sys.exit(1)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        log.error(
            "%s%s. Check the path, its permissions and the disk.", place, error.strerror or error
        )
        sys.exit(1)
