"""xlsenti domains."""

import json
import textwrap
from dataclasses import asdict

import click

from xlsenti.cli import options, terminal
from xlsenti.cli.learning_options import plot_file, plot_option
from xlsenti.corpus import ReadOptions, read_corpus
from xlsenti.graph.domains import Complexity, DomainAdvice, compare_domains
from xlsenti.text import get_language
from xlsenti.translation.corpus import in_language

_MEASURES = ("cosine", "L1", "L2", "χ²", "KL", "Jensen-Shannon", "Rényi")


@click.command(epilog="\b\nExample: xlsenti domains --target hotels.csv --source films.csv --source shops.csv")
@click.option("--target", metavar="FILE", required=True, help="The texts that need labels.")
@click.option("--source", "sources", metavar="FILE", multiple=True, help="Another domain. Give it again for more.")
@click.option("--lang", metavar="CODE", help="The language of all the files. [default: tr]")
@click.option("--language-file", metavar="FILE", help=options.LANGUAGE_FILE.help)
@plot_option
@options.json_option
@options.text_options
@options.seed_option
def command(
    target: str,
    sources: tuple[str, ...],
    lang: str | None,
    language_file: str | None,
    plot: str | None,
    as_json: bool,
    reading: ReadOptions,
    seed: int,
) -> None:
    """Say whether another domain's labels will serve the target, or it needs its own."""
    language = get_language(lang, language_file)
    reading = in_language(reading, language.code, assumed=language.is_assumed(lang))
    texts = {file: read_corpus(file, reading, labels="ignore").texts for file in dict.fromkeys((target, *sources))}
    with plot_file(plot, *texts, language_file) as plot_path:
        result = compare_domains(texts[target], {file: texts[file] for file in sources}, language, seed)
        if plot_path:
            from xlsenti.evaluation.plots import plot_domains  # only a chart waits for Jinja

            plot_path.write_text(plot_domains(result), encoding="utf-8")
    if not as_json:
        _print(target, result)
        return
    ranked = [asdict(source) | {"similarity": source.similarity._asdict()} for source in result.sources]
    report = asdict(result) | {"target": {"name": target} | asdict(result.target), "sources": ranked}
    click.echo(json.dumps(report, indent=2, ensure_ascii=False))


def _print(target: str, result: DomainAdvice) -> None:
    domains = [(target, result.target), *((source.name, source.complexity) for source in result.sources)]
    terminal.print_table(
        ("domain", "rows", "words measured", "type/token", "complex above", "rare words", "verdict"),
        ((name, *_complexity_cells(complexity)) for name, complexity in domains),
    )
    if result.sources:
        click.echo(f"\nSimilarity to the target, the closest first, on {result.sources[0].compared_rows:,} rows each:")
        terminal.print_table(
            ("source", *_MEASURES, "verdict"),
            (
                (s.name, *(f"{value:.3f}" for value in s.similarity), "similar" if s.is_similar else "different")
                for s in result.sources
            ),
        )
    click.echo("\n" + textwrap.fill(result.advice, 110, break_long_words=False, break_on_hyphens=False))


def _complexity_cells(c: Complexity) -> tuple[str, ...]:
    ratios = f"{c.type_token_ratio:.4f}", f"{c.boundary:.4f}", f"{c.rare_words:.1%}"
    return f"{c.rows:,}", f"{c.words:,}", *ratios, "complex" if c.is_complex else "simple"
