"""Time `Translator` against deep-translator's `translate_batch`, on a LibreTranslate stand-in on this machine.

Run from the checkout: python -m benchmarks.translate FILE... [--rows 2000] [--latency 0.05]
"""

import os
import tempfile
import time
from collections.abc import Callable

import click
from deep_translator import LibreTranslator

from tests.translation.stand_ins import KEY, StandIn
from xlsenti.corpus import ReadOptions, read_corpus
from xlsenti.translation import translate


@click.command(help=__doc__)
@click.argument("files", nargs=-1, required=True)
@click.option("--rows", default=2000, help="How many distinct English reviews to use.")
@click.option("--latency", default=0.05, help="The seconds that the server takes over a request.")
def main(files: tuple[str, ...], rows: int, latency: float) -> None:
    bodies = (text for file in files for text in read_corpus(file, ReadOptions(language="en"), labels="ignore").bodies)
    texts = [text for text in dict.fromkeys(bodies) if text.strip()][:rows]
    click.echo(f"{len(texts):,} reviews, {sum(map(len, texts)):,} characters, {latency * 1000:.0f} ms latency")
    server = StandIn("libre", latency=latency)

    def timed(name: str, work: Callable[[], list[str]]) -> float:
        before, start = len(server.addresses), time.perf_counter()
        translations = work()
        seconds = time.perf_counter() - start
        pairs = zip(texts, translations, strict=True)
        right = sum("".join(text.swapcase().split()) == "".join(made.split()) for text, made in pairs)
        click.echo(f"{name:<20}{seconds:8.2f} s {len(server.addresses) - before:6,} requests {right:6,} rows right")
        return seconds

    with tempfile.TemporaryDirectory() as cache:
        os.environ.update(XLSENTI_CACHE_DIR=cache, LIBRE_API_KEY=KEY, no_proxy="127.0.0.1")
        ours = timed("xlsenti", lambda: translate(texts, "en", "tr", "libre", url=server.url))
        timed("xlsenti, cached", lambda: translate(texts, "en", "tr", "libre", url=server.url))
    rival = LibreTranslator("en", "tr", api_key=KEY, custom_url=server.url + "/")
    theirs = timed("deep-translator", lambda: rival.translate_batch(texts))
    click.echo(f"xlsenti is {theirs / ours:.1f} times as fast")
    server.close()


if __name__ == "__main__":
    main()
