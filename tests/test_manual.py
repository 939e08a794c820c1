"""The examples and links of the README, the docs and the help."""

import re
import shlex
import shutil
from pathlib import Path

import click
import pytest

import xlsenti
from docs import build_reference
from xlsenti.cli import group

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")), ROOT / "lexicons" / "README.md"]
TASKS = [
    f"docs/{name}.md"
    for name in ("classify", "adapt", "cotrain", "propagate", "train", "evaluate", "topics", "summarize")
]


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(kind, *pages):
    return [block for page in pages for block in re.findall(rf"```{kind}\n(.*?)```", read(page), re.DOTALL)]


def commands(*shell_blocks):
    return [shlex.split(line)[1:] for block in shell_blocks for line in re.findall("^xlsenti .*", block, re.MULTILINE)]


def parse(arguments):
    """The command that the arguments name. It is not run, and wrong or missing options raise a usage error."""
    command = group
    while isinstance(command, click.Group):
        command, arguments = command.get_command(None, arguments[0]), arguments[1:]
    return command.make_context("xlsenti", arguments).command


def assert_shown_output(cli, block):
    command, shown = block.removeprefix("$ xlsenti ").split("\n", 1)
    assert cli(*shlex.split(command)).out == shown


@pytest.fixture(autouse=True)
def _in_a_clone(tmp_path, monkeypatch):
    for folder in ("corpora", "lexicons/dictionary"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for folder in ("data", "DIR"):
        (tmp_path / folder).mkdir(exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XLSENTI_CACHE_DIR", str(tmp_path / "cache"))


def test_the_readmes_commands_run_in_order(cli):
    lines = re.findall(r"(?:&&|\| `) ?xlsenti ([^`\n]+)", read("README.md"))
    assert len(lines) >= 10
    for arguments in map(shlex.split, lines):
        run = cli(*arguments)
        assert run.status == 0, run.err
        assert "nothing to propagate" not in run.err
        assert Path(arguments[-1]).stat().st_size if "-o" in arguments else len(run.rows) == 150


@pytest.mark.parametrize("page", [*TASKS, "docs/lexicons.md"])
def test_a_tasks_commands_run_in_order(cli, page):
    # The later examples of lexicons.md need the reader's own files and services.
    for arguments in commands(*blocks("sh", page)[: None if page in TASKS else 1]):
        run = cli(*arguments)
        assert run.status == 0, run.err
        assert Path(arguments[-1]).stat().st_size if "-o" in arguments else run.out


def test_the_steps_add_a_language(cli):
    page = "docs/languages.md"
    for name, kind in (("en-az.csv", "csv"), ("az.toml", "toml")):
        Path(name).write_text(*blocks(kind, page), encoding="utf-8")
    assert cli(*commands(*blocks("sh", page))[0]).status == 0
    assert_shown_output(cli, *blocks("console", page))


@pytest.mark.parametrize("block", blocks("console", "README.md", *TASKS))
def test_shown_output_is_real(cli, block):
    assert_shown_output(cli, block)


@pytest.mark.parametrize(
    "block", blocks("python", "README.md", *TASKS, "docs/engines.md", "docs/lexicons.md", "docs/labelling.md")
)
def test_python_examples_hold(block):
    assert "assert" in block
    exec(block, {})


def test_the_options_of_every_example_parse():
    in_tables = [line for page in PAGES for line in re.findall(r"\| `(xlsenti [^`]+)` \|", read(page))]
    examples = commands(*blocks("sh", *PAGES), *in_tables)
    assert len(examples) > 50
    for arguments in examples:
        parse(arguments)


@pytest.mark.parametrize("path", [context.command_path for context in build_reference.contexts()])
def test_help_ends_with_an_example_that_can_be_copied(cli, monkeypatch, path):
    monkeypatch.setenv("COLUMNS", "80")
    last = cli(*path.split()[1:], "--help").out.splitlines()[-1].strip().removeprefix("Example: ")
    assert last.startswith(f"{path} ")
    parse(shlex.split(last)[1:])


def test_a_text_or_output_in_place_of_a_file_is_told_its_option(cli):
    for arguments in (["Bu ürün harika"], ["corpora/tr_reviews.csv", "labelled.csv"]):
        run = cli("classify", *arguments)
        assert run.status == 2
        assert "--text before a text and -o before an output" in run.err


def test_the_reference_has_the_present_options():
    assert read(build_reference.PAGE) == build_reference.page(), "run python docs/build_reference.py"


def test_the_reference_has_the_public_names():
    section = read("docs/reference.md").partition("## Library")[2].partition("## Commands")[0]
    names = re.findall(r"`(\w+)`", "".join(re.findall(r"^\| ([^|]+)", section, re.MULTILINE)))
    assert sorted(names) == sorted(xlsenti.__all__)


def test_the_reference_has_the_environment_variables():
    source = "".join(map(read, (ROOT / "xlsenti").rglob("*.py")))
    names = set(re.findall(r'(?:environ\.\w+\(|environ\[|key_variable = )"(\w+)"', source))
    assert "XLSENTI_CACHE_DIR" in names
    assert [name for name in names if f"`{name}`" not in read("docs/reference.md")] == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", read(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_files_and_headings(page):
    for link, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", read(page)):
        target = page.parent / link if link else page
        assert target.exists(), link
        assert not heading or heading in anchors(target), f"{link}#{heading}"


def test_the_readme_links_to_every_page():
    assert [page.name for page in (ROOT / "docs").glob("*.md") if f"(docs/{page.name})" not in read("README.md")] == []
