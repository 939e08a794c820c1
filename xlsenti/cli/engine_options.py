"""The options that choose and drive translation engines, for every command that translates.

A command makes its translators with `engines.translator` or `engines.translators`. Under `--dry-run` it gives their
estimates to `engines.report` and stops. Otherwise it does its work inside `with engines.running(...)`.
"""

import copy
import math
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import click

from xlsenti.cli import options
from xlsenti.translation import Budget, EngineOptions, Estimate, Settings, TranslatorFactory
from xlsenti.translation.engines import ENGINES
from xlsenti.translation.tables import saving_translations, tagged


class EngineChoice(TranslatorFactory):
    """The user's engines. Their translators share one `--max-chars`, progress bar and `--save-translations` file."""

    def __init__(
        self,
        engine: str | Sequence[str],
        dry_run: bool,
        budget: int | None,
        save_translations: str | None,
        cache: bool,
        check: bool,
        workers: int | None,
        rate: float | None,
        patience: float,
        **given: Any,
    ) -> None:
        self.dry_run = dry_run
        self._saved = save_translations
        self._bar = ProgressBar("translating")
        super().__init__(
            [engine] if isinstance(engine, str) else list(dict.fromkeys(engine)),
            EngineOptions(**given),
            Settings(workers, rate, patience, cache, save_translations is not None, self._bar.show, check),
            Budget(math.inf if budget is None else budget),
        )

    @property
    def files(self) -> list[str]:
        """The files that the engines read, which the command's output may not replace."""
        tables = (tagged(table)[1] for table in self.options.tables)
        return [os.fspath(file) for file in (*self.options.dictionaries, *tables)]

    def report(self, *estimates: Estimate) -> None:
        """Print the result of `--dry-run`."""
        print_estimate(sum(estimates, Estimate()), self.budget.limit)

    @contextmanager
    def running(self, *files: str | None) -> Iterator[None]:
        """Wraps the command's work. `files` are its inputs and outputs, which `--save-translations` may not replace."""
        with ExitStack() as stack:
            if self._saved is not None:
                if self._saved == "-" or os.path.realpath(self._saved) in map(os.path.realpath, filter(None, files)):
                    raise click.UsageError("give --save-translations a file of its own.")
                stack.enter_context(saving_translations(self._saved, self.made, (*files, *self.files)))
            stack.callback(self._bar.close)
            yield


def print_estimate(total: Estimate, limit: float | None) -> None:
    """Print what a run would send, and whether the `limit` of --max-chars would stop it."""
    click.echo(f"{total.characters:,} characters to be billed, in {total.requests:,} requests")
    click.echo(f"{total.texts:,} distinct texts, of which {total.cached:,} are cached; nothing was sent")
    if limit is not None and total.characters > limit:
        click.echo(f"--max-chars would stop the run at {limit:,.0f}")


class ProgressBar:
    """On a terminal, a new bar with this `title` for each list of texts."""

    def __init__(self, title: str) -> None:
        self._title = title
        self._bar: Any = None

    def show(self, done: int, total: int) -> None:
        if not done:
            self.close()
            if total and sys.stderr.isatty():
                from tqdm import tqdm

                self._bar = tqdm(desc=self._title, total=total, unit=" texts", leave=False, delay=0.5)
        if self._bar is not None:
            self._bar.update(done - self._bar.n)
        if done == total:
            self.close()

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None


_POSITIVE = click.FloatRange(0, min_open=True)
_NAMES = click.Choice(list(ENGINES))
_NAMES_HELP = f"One of {', '.join(ENGINES)}."
_OPTIONS = (
    click.Option(
        ["--dictionary", "dictionaries"], metavar="FILE", multiple=True, help="A dictionary to replace the shipped one."
    ),
    click.Option(
        ["--translations", "tables"],
        metavar="[CODE=]FILE",
        multiple=True,
        help="For the table engine: a file in both languages, or each half of a parallel corpus.",
    ),
    click.Option(["--engine-url", "url"], metavar="URL", help="The service's base address."),
    click.Option(["--engine-model", "model"], metavar="NAME", help="The model that the engine runs."),
    click.Option(["--engine-timeout", "timeout"], type=_POSITIVE, metavar="SECONDS", help="The wait for one reply."),
    click.Option(
        ["--engine-patience", "patience"],
        type=_POSITIVE,
        default=Settings.patience,
        metavar="SECONDS",
        help=f"Stop when nothing has worked for so long. [default: {Settings.patience}]",
    ),
    click.Option(["--engine-workers", "workers"], type=click.IntRange(1, 64), metavar="N", help="Requests at once."),
    click.Option(["--engine-rate", "rate"], type=_POSITIVE, metavar="N", help="The most requests a second."),
    click.Option(["--dry-run"], is_flag=True, help="Count the characters to be billed; send and write nothing."),
    click.Option(
        ["--max-chars", "budget"], type=click.IntRange(0), metavar="N", help="Send no more characters than this."
    ),
    click.Option(
        ["--no-cache", "cache"],
        flag_value=False,
        default=True,
        help="Neither read nor write the cache of translations.",
    ),
    click.Option(
        ["--no-check", "check"],
        flag_value=False,
        default=True,
        help="Accept replies that do not look like translations.",
    ),
    click.Option(["--save-translations"], metavar="FILE", help="Write the translations for --engine table to replay."),
)


def service_options() -> Iterator[click.Option]:
    """Give the options that drive a web service, each named as its flag is and None unless it is given."""
    for option in map(copy.copy, _OPTIONS):
        if option.opts[0].startswith(("--engine-", "--max-chars", "--dry-run")):
            option.name = option.opts[0][2:].replace("-", "_")
            option.default = False if option.is_flag else None
            yield option


def _engine_options(**engine: Any) -> options.Decorator:
    choice = click.Option(["--engine"], type=_NAMES, metavar="NAME", **engine)
    return options.bundle("engines", EngineChoice, choice, *_OPTIONS)


engine_options = _engine_options(default="dictionary", help=f"{_NAMES_HELP} [default: dictionary, which is offline]")
several_engine_options = _engine_options(multiple=True, help=f"{_NAMES_HELP} Give it again for more.")
