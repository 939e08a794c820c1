"""The examples and links of the README and the docs."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")), ROOT / "lexicons" / "README.md"]


def blocks(kind, *pages):
    texts = ((ROOT / page).read_text(encoding="utf-8") for page in pages)
    return [block for text in texts for block in re.findall(rf"```{kind}\n(.*?)```", text, re.DOTALL)]


@pytest.fixture
def _in_a_clone(tmp_path, monkeypatch):
    for folder in ("corpora", "lexicons/dictionary"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)


@pytest.mark.usefixtures("_in_a_clone")
def test_the_readmes_commands_run_in_order(cli):
    commands = re.findall(r"(?:&&|\| `) ?xlsenti ([^`\n]+)", (ROOT / "README.md").read_text(encoding="utf-8"))
    assert len(commands) >= 10
    for command in commands:
        arguments = shlex.split(command)
        run = cli(*arguments)
        assert run.status == 0, run.err
        assert Path(arguments[-1]).stat().st_size if "-o" in arguments else len(run.rows) == 150


@pytest.mark.parametrize("block", blocks("console", "README.md", "docs/classify.md"))
def test_shown_output_is_real(cli, block):
    command, shown = block.removeprefix("$ xlsenti ").split("\n", 1)
    assert cli(*shlex.split(command)).out == shown


@pytest.mark.parametrize("block", blocks("python", "README.md", "docs/classify.md"))
def test_python_examples_hold(block):
    assert "assert" in block
    exec(block, {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_files(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
