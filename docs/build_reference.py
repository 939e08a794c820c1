"""Write the generated parts of reference.md and shipped-languages.md: python docs/build_reference.py."""

import inspect
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from xlsenti import languages
from xlsenti.cli import group

PAGE = Path(__file__).with_name("reference.md")
LANGUAGES_PAGE = PAGE.with_name("shipped-languages.md")
_MARK = "writes the rest of this page. -->\n"


def contexts(parent: click.Context | None = None) -> Iterator[click.Context]:
    """A context for the program, and for each command and subcommand."""
    context = parent or click.Context(group, info_name="xlsenti")
    yield context
    if isinstance(commands := context.command, click.Group):
        for name in commands.list_commands(context):
            if command := commands.get_command(context, name):
                yield from contexts(click.Context(command, context, name))


def examples(command: click.Command) -> list[str]:
    """The command lines at the end of its help."""
    lines = (line.removeprefix("Example:").strip() for line in (command.epilog or "").splitlines())
    return [line for line in lines if line.startswith("xlsenti ")]


def _row(option: click.Option) -> str:
    if isinstance(option.type, click.Choice):
        value = option.metavar or "\\|".join(map(str, option.type.choices))
    else:
        value = "" if option.is_flag else option.metavar or "N"
    text = (option.help or "").replace("|", "\\|")
    if type(option.default) in (str, int, float) and "default" not in text:
        text += f" [default: {option.default}]"
    usage = f"{', '.join(option.opts)} {value}".strip()
    return f"| `{usage}` | {text}{' Required.' if option.required else ''} |"


def _rows(command: click.Command) -> dict[str, str]:
    """Each option's row, by its name."""
    return {option.opts[0]: _row(option) for option in command.params if isinstance(option, click.Option)}


def _table(rows: Iterable[str]) -> str:
    body = "\n".join(rows)
    return body and f"| Option | Meaning |\n|---|---|\n{body}"


def _section(context: click.Context, shared: dict[str, str]) -> Iterator[str]:
    command, rows = context.command, _rows(context.command)
    yield f"### {' '.join([context.command_path, *command.collect_usage_pieces(context)[1:]])}"
    yield "\n".join(["```sh", *examples(command), "```"])
    yield inspect.cleandoc(command.help or "")
    yield _table(row for name, row in rows.items() if shared.get(name) != row)
    if names := [f"`{name}`" for name, row in rows.items() if shared.get(name) == row]:
        yield f"[Shared options](#shared-options): {', '.join(names)}."


def page() -> str:
    """The page as it should be. An option that several commands describe alike is listed once."""
    shared: dict[str, str] = {}
    uses = Counter(item for context in contexts() for item in _rows(context.command).items())
    for (name, row), count in uses.most_common():
        if count > 1 and name != "-o":
            shared.setdefault(name, row)
    parts = [part for context in contexts() for part in _section(context, shared)]
    parts += ["### Shared options", _table(shared[name] for name in sorted(shared, key=lambda name: name.lstrip("-")))]
    written = PAGE.read_text(encoding="utf-8").partition(_MARK)[0]
    return f"{written}{_MARK}\n" + "\n\n".join(filter(None, parts)) + "\n"


def languages_page() -> str:
    """The page of shipped languages as it should be."""
    rows = ["| Code | Language | Terms | Accuracy | Sources | Licence |", "|---|---|---|---|---|---|"]
    for code, name, terms, sources, licence, accuracy, corpus in languages():
        measured = f"{accuracy:.1%} on {corpus}" if accuracy else "unmeasured"
        rows.append(f"| `{code}` | {name} | {terms:,} | {measured} | {'; '.join(sources)} | {licence} |")
    written = LANGUAGES_PAGE.read_text(encoding="utf-8").partition(_MARK)[0]
    return f"{written}{_MARK}\n" + "\n".join(rows) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
    LANGUAGES_PAGE.write_text(languages_page(), encoding="utf-8")
