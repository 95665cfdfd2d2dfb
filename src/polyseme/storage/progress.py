"""Progress bars on standard error."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

SECONDS_BETWEEN_LOG_LINES = 30


@contextmanager
def bar(title: str, total: float | None, *, show: bool = True) -> Iterator[Callable[[float], None]]:
    """Yield a function that advances the bar. A log file gets plain lines in its place."""
    if not show:
        yield lambda amount: None
        return
    from rich import progress  # Most runs of the command show none.
    from rich.console import Console

    console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
    display = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(elapsed_when_finished=True),
        console=console,
        disable=not console.is_terminal,
        speed_estimate_period=300,
        redirect_stdout=False,
    )
    task = display.add_task(title, total=total)
    started = logged = time.monotonic()

    def advance(amount: float) -> None:
        nonlocal logged
        display.advance(task, amount)
        now, done = time.monotonic(), display.tasks[0].completed
        if not console.is_terminal and total and done and now > logged + SECONDS_BETWEEN_LOG_LINES:
            left = timedelta(seconds=round((now - started) * (total - done) / done))
            console.print(f"{title}: {done / total:.0%}, {left} left")
            logged = now

    if console.is_terminal:
        with display:
            yield advance
            display.update(task, total=1, completed=1)
    else:
        console.print(title)
        yield advance
