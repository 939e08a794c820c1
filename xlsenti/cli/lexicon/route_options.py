"""The options that say how words get into another language, for `lexicon build` and `lexicon translate`."""

from collections.abc import Callable
from dataclasses import dataclass

import click

from xlsenti.cli import options
from xlsenti.cli.engine_options import EngineChoice
from xlsenti.cli.lexicon import reporting_writer
from xlsenti.corpus import ReadOptions, read_corpus
from xlsenti.errors import XlsentiError
from xlsenti.lexicon import Lexicon
from xlsenti.lexicon.contexts import CONTEXTS
from xlsenti.lexicon.machine import Machine
from xlsenti.text import Language, get_language


@dataclass(frozen=True)
class Route:
    to: str | None
    language_file: str | None
    context: tuple[str, ...]
    source_corpus: str | None
    target_corpus: str | None
    collocation_share: float
    no_filter: bool

    def run(
        self,
        make: Callable[[Language, Machine], Lexicon],
        sent: Callable[[], Lexicon],
        source: Language,
        engines: EngineChoice,
        output: str,
        *inputs: str,
    ) -> None:
        """Write what `make` gives, or under --dry-run count what translating the lexicon `sent` would take."""
        files = (*inputs, self.language_file, self.source_corpus, self.target_corpus, *engines.files)
        write = reporting_writer(output, files)
        target = get_language(self.to, self.language_file)
        contexts = dict.fromkeys(name.strip() for names in self.context for name in names.split(",") if name.strip())
        machine = Machine(
            engines.translators(source.code, self.to or target.code),
            list(contexts),
            corpus_texts(self.source_corpus, source),
            corpus_texts(self.target_corpus, target),
            not self.no_filter,
            self.collocation_share,
        )
        if engines.dry_run:
            engines.report(machine.estimate(sent(), target))
            return
        with engines.running(output, *files):
            write(make(target, machine))
        if machine.failures:
            raise XlsentiError(f"{output} is incomplete. {machine.failures[0]}")


def corpus_texts(path: str | None, language: Language) -> list[str] | None:
    return None if path is None else read_corpus(path, ReadOptions(language=language.code), labels="ignore").texts


TARGET_CORPUS = click.Option(
    ["--target-corpus"], metavar="FILE", help="Texts in the lexicon's language, in place of its frequency list."
)

route_options = options.bundle(
    "route",
    Route,
    click.Option(["--to"], metavar="CODE", help="The new lexicon's language. [default: tr]"),
    options.LANGUAGE_FILE,
    click.Option(["--context"], metavar="LIST", multiple=True, help=f"For an engine, any of {','.join(CONTEXTS)}."),
    click.Option(["--source-corpus"], metavar="FILE", help="Texts for collocations, in place of the English list."),
    TARGET_CORPUS,
    click.Option(
        ["--collocation-share"],
        type=click.FloatRange(0, 1, min_open=True),
        default=Machine.collocation_share,
        metavar="SHARE",
        help=f"How many of the collocations' results to keep. [default: {Machine.collocation_share}]",
    ),
    click.Option(["--no-filter"], is_flag=True, help="Keep an engine's words even if they are not in the language."),
)
