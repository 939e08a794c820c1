"""The subcommands of xlsenti lexicon that write a lexicon."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import click

from xlsenti.cli import options, terminal
from xlsenti.cli.engine_options import EngineChoice, several_engine_options
from xlsenti.corpus import ReadOptions, atomic_output, read_corpus
from xlsenti.errors import XlsentiError
from xlsenti.lexicon import (
    Lexicon,
    ScoreRange,
    check_output,
    is_shipped,
    read_lexicon,
    read_words,
    write_lexicon,
)
from xlsenti.lexicon.building import EMOJI, MIN_CONFIDENCE, build_lexicon
from xlsenti.lexicon.contexts import CONTEXTS
from xlsenti.lexicon.cues import write_language_file
from xlsenti.lexicon.filtering import filter_lexicon
from xlsenti.lexicon.machine import Machine
from xlsenti.lexicon.merging import RULES, merge_files, short_names
from xlsenti.lexicon.mining import Domain, Thresholds, mine_markers
from xlsenti.lexicon.opinions import shipped_opinions
from xlsenti.lexicon.projection import polar_part, translate_lexicon
from xlsenti.lexicon.sentiwordnet import SCORINGS, compile_lexicon
from xlsenti.rules.classifier import load_lexicon
from xlsenti.text import Language, get_language
from xlsenti.text.frequencies import WordFilter
from xlsenti.translation.corpus import in_language


def reporting_writer(path: str, inputs: Sequence[str | None]) -> Callable[[Lexicon], None]:
    """Checks the output now, before the work is done, and gives the function that writes it."""
    check_output(path, inputs)

    def write(lexicon: Lexicon) -> None:
        write_lexicon(lexicon, path, inputs)
        positive, negative = (sum(sign * entry.score > 0 for entry in lexicon.entries) for sign in (1, -1))
        emoji = sum(entry.source == EMOJI for entry in lexicon.entries)
        counts = f"{len(lexicon):,} terms, {positive:,} positive and {negative:,} negative"
        click.echo(f"{path}: {counts}" + (f"; {emoji:,} of them are emoji" if emoji else ""), err=True)

    return write


@dataclass(frozen=True)
class Route:
    """The options that say how words get into another language."""

    to: str | None
    language_file: str | None
    context: tuple[str, ...]
    source_corpus: str | None
    target_corpus: str | None
    sheet: str | None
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
            corpus_texts(self.source_corpus, source, self.sheet),
            corpus_texts(self.target_corpus, target, self.sheet),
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


def corpus_texts(path: str | None, language: Language, sheet: str | None) -> list[str] | None:
    return None if path is None else read_corpus(path, labels="ignore", sheet=sheet, lang=language.code).texts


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
    options.SHEET,
    click.Option(
        ["--collocation-share"],
        type=click.FloatRange(0, 1, min_open=True),
        default=Machine.collocation_share,
        metavar="SHARE",
        help=f"How many of the collocations' results to keep. [default: {Machine.collocation_share}]",
    ),
    click.Option(["--no-filter"], is_flag=True, help="Keep an engine's words even if they are not in the language."),
)


@click.command("build", epilog="\b\nExample: xlsenti lexicon build --to de --dictionary wn-wikt-deu.tab -o german.tsv")
@route_options
@click.option(
    "--min-confidence",
    type=click.FloatRange(0, 1, max_open=True),
    default=MIN_CONFIDENCE,
    show_default=True,
    help="Higher gives fewer and surer entries.",
)
@click.option(
    "--save-language-file", metavar="FILE", help="Also write the negators and other cues of the dictionaries."
)
@options.encoder_options
@several_engine_options
@options.lexicon_output
@options.idle_seed_option
def build_command(
    route: Route,
    min_confidence: float,
    save_language_file: str | None,
    encoder: str | bool,
    engines: EngineChoice,
    output: str,
) -> None:
    """Make a lexicon for any language that has a dictionary from English, or an engine.

    It is offline unless you name a remote engine. A language that `xlsenti languages` lists needs no --dictionary.
    """
    dictionaries = engines.options.dictionaries
    if save_language_file and Path(save_language_file).resolve() == Path(output).resolve():
        raise click.UsageError("give --save-language-file a file of its own.")

    def make(target: Language, machine: Machine) -> Lexicon:
        lexicon = build_lexicon(target, dictionaries, machine, min_confidence=min_confidence, encoder=encoder)
        if save_language_file:
            inputs = filter(None, (*engines.files, route.language_file, route.source_corpus, route.target_corpus))
            write_language_file(lexicon, dictionaries, save_language_file, inputs)
        return lexicon

    route.run(make, lambda: shipped_opinions().worth_translating(), get_language("en"), engines, output)


@click.command("compile", epilog="Example: xlsenti lexicon compile --scoring weighted -o english.tsv")
@click.option(
    "--scoring",
    type=click.Choice(list(SCORINGS)),
    default="weighted",
    show_default=True,
    help="How a word's senses make its score.",
)
@click.option("--sentiwordnet", metavar="FILE", help="Your SentiWordNet 3.0, or nltk for the one in nltk_data.")
@options.lexicon_output
@options.idle_seed_option
def compile_command(scoring: str, sentiwordnet: str | None, output: str) -> None:
    """Make an English lexicon from SentiWordNet's senses."""
    write = reporting_writer(output, [sentiwordnet])
    write(compile_lexicon(scoring, sentiwordnet))


@click.command(
    "translate",
    epilog="\b\nExample: xlsenti lexicon translate english.tsv --to tr --dictionary en-tr.tsv -o turkish.tsv",
    params=[options.LEXICON_SCALE],
)
@click.argument("source", metavar="L")
@click.option("--from", "code", metavar="CODE", help="The language of L. [default: the one that it states, or en]")
@route_options
@several_engine_options
@options.lexicon_output
@options.idle_seed_option
def translate_command(
    source: str, code: str | None, lexicon_scale: ScoreRange | None, route: Route, engines: EngineChoice, output: str
) -> None:
    """Carry a lexicon into another language, score for score.

    `lexicon build` makes a far more precise one from the same dictionaries and engines.
    """
    lexicon = read_lexicon(source, code, lexicon_scale=lexicon_scale, default="en", option="--from")
    route.run(
        lambda target, machine: translate_lexicon(lexicon, target, engines.options.dictionaries, machine),
        lambda: polar_part(lexicon),
        lexicon.language,
        engines,
        output,
        source,
    )


@click.command(
    "filter",
    epilog="Example: xlsenti lexicon filter turkish.tsv -o cleaner.tsv",
    params=[options.LANG, options.LANGUAGE_FILE, options.LEXICON_SCALE, TARGET_CORPUS, options.SHEET],
)
@click.argument("file", metavar="L")
@click.option("--words", is_flag=True, help="The file has a word a line, and so has the output, which needs no -o.")
@click.option("-o", "--output", metavar="L", help="The file to write.")
@options.idle_seed_option
def filter_command(
    file: str,
    lang: str | None,
    language_file: str | None,
    lexicon_scale: ScoreRange | None,
    target_corpus: str | None,
    sheet: str | None,
    words: bool,
    output: str | None,
) -> None:
    """Keep the terms whose words are in the language, and drop English and other strays."""
    inputs = [file, language_file, target_corpus]
    if not words:
        if output is None:
            raise click.UsageError("give -o for the filtered lexicon, or --words for a list of words.")
        write = reporting_writer(output, inputs)
        lexicon = load_lexicon(file, lang, language_file, lexicon_scale)
        write(filter_lexicon(lexicon, corpus_texts(target_corpus, lexicon.language, sheet)))
        return
    language = get_language(lang, language_file)
    given = read_words(file, language)
    kept = list(filter(WordFilter(language, corpus_texts(target_corpus, language, sheet)).accepts, given))
    text = "".join(f"{terminal.printable(word)}\n" for word in kept)
    if output is None:
        click.echo(text, nl=False)
    else:
        with atomic_output(output, inputs) as temporary:
            temporary.write_text(text, encoding="utf-8", newline="")
    click.echo(f"{len(kept):,} of {len(given):,} words are in '{language.code}'", err=True)


@click.command(
    "merge",
    epilog="\b\nExample: xlsenti lexicon merge built.tsv mine.xlsx --rule last -o both.tsv",
    params=[options.LANG, options.LANGUAGE_FILE, options.LEXICON_SCALE],
)
@click.argument("paths", nargs=-1, required=True, metavar="L...")
@click.option(
    "--rule",
    type=click.Choice(list(RULES)),
    default="mean",
    show_default=True,
    help="The score of a term that several files have.",
)
@options.lexicon_output
@options.idle_seed_option
def merge_command(
    paths: tuple[str, ...],
    lang: str | None,
    language_file: str | None,
    lexicon_scale: ScoreRange | None,
    rule: str,
    output: str,
) -> None:
    """Join lexicons of one language."""
    write = reporting_writer(output, [*paths, language_file])
    write(merge_files(paths, rule, lang, language_file, lexicon_scale))


_RATIO = click.FloatRange(1)
_threshold_options = options.bundle(
    "thresholds",
    Thresholds,
    click.Option(
        ["--min-ratio", "ratio"],
        type=_RATIO,
        default=Thresholds.ratio,
        show_default=True,
        help="A marker's least likelihood ratio in a domain.",
    ),
    click.Option(
        ["--mean-ratio"],
        type=_RATIO,
        default=Thresholds.mean_ratio,
        show_default=True,
        help="Its least mean ratio over those domains.",
    ),
    click.Option(
        ["--min-domains", "domains"],
        type=click.IntRange(1),
        default=Thresholds.domains,
        show_default=True,
        help="In how many domains it must hold; all, if there are fewer.",
    ),
    click.Option(
        ["--significance"],
        type=click.FloatRange(0),
        default=Thresholds.significance,
        show_default=True,
        help="The least difference between the classes, in standard errors; the thesis has 0.",
    ),
)


@click.command(
    "mine",
    epilog="Example: xlsenti lexicon mine labelled.csv -o shop.tsv",
    params=[options.LANG, options.LANGUAGE_FILE, options.LEXICON_SCALE, options.LEXICON],
)
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@_threshold_options
@options.labelled_options
@options.lexicon_output
@options.idle_seed_option
def mine_command(
    files: tuple[str, ...],
    lang: str | None,
    language_file: str | None,
    lexicon_scale: ScoreRange | None,
    lexicon: str | None,
    thresholds: Thresholds,
    reading: ReadOptions,
    output: str,
) -> None:
    """Add to a lexicon the words that mark praise or complaint in labelled files. Each file is a domain."""
    write = reporting_writer(output, [*files, lexicon, language_file])
    language = get_language(lang, language_file)
    base = (
        load_lexicon(lexicon, lang, language_file, lexicon_scale)
        if lexicon or is_shipped(language)
        else Lexicon((), language)
    )
    reading = in_language(reading, base.language.code, assumed=base.language.is_assumed(lang))
    corpora = {name: read_corpus(path, reading, labels="required") for name, path in short_names(files).items()}
    mined = mine_markers({name: Domain(c.texts, c.labels) for name, c in corpora.items()}, base, thresholds)
    click.echo(f"{len(mined) - len(base):,} markers added to {len(base):,} terms", err=True)
    write(mined)
