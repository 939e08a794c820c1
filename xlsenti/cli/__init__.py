"""The xlsenti command. Each subcommand is a module with a `command`, which parses, calls the library and prints."""

import atexit
import gc
import importlib
import logging
import os
import re
import signal
import sys
import traceback
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NoReturn

import click

from xlsenti import __version__
from xlsenti.errors import NO_ROOM, InputError, NoRoomError, XlsentiError

COMMANDS = {
    "classify": "classify",
    "evaluate": "evaluate",
    "train": "train",
    "adapt": "adapt",
    "cotrain": "cotrain",
    "sample": "sample",
    "propagate": "propagate",
    "domains": "domains",
    "translate": "translate",
    "lexicon": "lexicon",
    "topics": "analysis:topics",
    "summarize": "analysis:summarize",
    "report": "analysis:report",
    "languages": "lexicon:languages_command",
    "reproduce": "reproduce",
}
_FLAGS: dict[str, str] = {}
"""The running command's flags by keyword, such as --engine-url for `url`."""


class LazyGroup(click.Group):
    """Imports a subcommand's module, named from `xlsenti.cli`, only when it is asked for."""

    def __init__(self, modules: Mapping[str, str], **settings: Any) -> None:
        super().__init__(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}, **settings)
        self._modules = modules
        self.commands = {name: click.Command(name) for name in modules}  # for click's "Did you mean"

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self._modules)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self._modules:
            return None
        module, _, name = self._modules[cmd_name].partition(":")
        command: click.Command = getattr(importlib.import_module(f"xlsenti.cli.{module}"), name or "command")
        command.short_help = command.get_short_help_str(limit=200)  # the whole sentence, which click would cut short
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        options = (option for option in getattr(command, "params", ()) if isinstance(option, click.Option))
        _FLAGS.clear()
        _FLAGS.update({str(option.name): max(option.opts, key=len) for option in options})
        return name, command, rest


group = click.version_option(__version__, prog_name="xlsenti")(
    LazyGroup(
        COMMANDS,
        help="Sentiment analysis for languages with few resources, Turkish first.",
        epilog="Example: xlsenti classify reviews.csv -o labelled.xlsx",
    )
)


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        click.echo(_with_flags(record.getMessage()), err=True)


class _WithoutPandas:
    """Hides pandas, which no command uses, from Arrow, which would spend a quarter of a second importing it."""

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError("the commands do not use pandas", name=name)


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Exit with 0 when done, 2 for bad usage or input, and 1 for anything else."""
    sys.stdout, sys.stderr = (stream or open(os.devnull, "w") for stream in (sys.stdout, sys.stderr))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    log = logging.getLogger("xlsenti")
    log.handlers, log.propagate = [_Notes()], False
    log.setLevel(logging.INFO)
    # Rows and verdicts hold no cycles, and looking for some at the usual rate takes a fifth of a long run.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)  # nor need the remembered words be freed one by one at the end
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # its own reserves gigabytes that it does not use
    # Unwinding removes half-written outputs.
    for stop in signal.Signals:
        if stop.name in ("SIGTERM", "SIGHUP") and signal.getsignal(stop) == signal.SIG_DFL:  # nohup still holds
            signal.signal(stop, signal.default_int_handler)
    # A library that is stopped midway may complain as it is freed, as XlsxWriter does on a full disk.
    usual_hook, sys.unraisablehook = sys.unraisablehook, lambda _: None
    status = 1
    sys.meta_path.insert(0, finder := _WithoutPandas())
    with suppress(OSError):  # a closed pipe, or no way to show an error
        status = _run(arguments)
    sys.meta_path.remove(finder)
    if status:
        gc.collect()
    sys.unraisablehook = usual_hook
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:  # Python would try again as it ends, and complain
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(status)


def _run(arguments: Sequence[str] | None) -> int:
    try:
        status = group.main(arguments, "xlsenti", standalone_mode=False, windows_expand_args=False)
        sys.stdout.flush()
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except (click.Abort, KeyboardInterrupt):
        return _fail("interrupted")
    except BrokenPipeError:
        raise
    except XlsentiError as error:
        return _fail(error, 2 if isinstance(error, InputError) else 1)
    except Exception as error:
        if os.environ.get("XLSENTI_DEBUG"):
            traceback.print_exc()
            return 1
        if isinstance(error, OSError) and error.errno in NO_ROOM:
            return _fail(NoRoomError.writing(error.filename or "standard output", error))
        if isinstance(error, MemoryError):
            return _fail("there is not enough memory; give it fewer rows at a time, or more memory")
        return _fail(f"{type(error).__name__}: {error}. XLSENTI_DEBUG=1 shows where.")
    return status or 0


def _fail(message: object, status: int = 1) -> int:
    click.echo(f"Error: {_with_flags(str(message))}", err=True)
    return status


def _with_flags(message: str) -> str:
    """Name the options in a message of the library as the command line does: `text_column=` is --text-column."""
    return re.sub(r"`([a-z_]+)=`", lambda key: _FLAGS.get(key[1], "--" + key[1].replace("_", "-")), message)
