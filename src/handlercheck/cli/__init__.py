"""The `handlercheck` command. Each module in `commands` defines one `command`, and imports what is heavy late."""

import gc
import importlib
import io
import pkgutil
import signal
import sys
from typing import Any

import click

from handlercheck import __version__
from handlercheck.cli import commands
from handlercheck.errors import Unusable

INTERRUPTED = 130


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name for module in pkgutil.iter_modules(commands.__path__)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{commands.__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        arguments = list(ctx.args)
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            from handlercheck.cli.reports import void_reports

            if error.ctx and error.ctx.parent is ctx and error.ctx.info_name != "merge":  # its inputs are reports too
                void_reports(error.ctx.command, arguments, error.format_message())
            raise
        except Unusable as problem:
            from handlercheck.report.terminal import print_problem

            print_problem(str(problem))
            ctx.exit(2)
        except KeyboardInterrupt:
            click.echo("\ninterrupted", err=True)
            ctx.exit(INTERRUPTED)
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise
        except Exception:
            # Status 1 would say that the handler failed.
            sys.excepthook(*sys.exc_info())
            click.echo("error: handlercheck itself failed, so there is no verdict", err=True)
            ctx.exit(2)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120})
@click.version_option(__version__, prog_name="handlercheck")
def handlercheck() -> None:
    """Conformance and fuzz tests for the handlers of Claude's client tools.

    Exit status: 0 passed, 1 a contract failed, 2 the run is unusable.
    """


def main() -> None:
    gc.set_threshold(20_000)  # the default spends much of a short run on objects that are never freed
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a handler's text need not fit the terminal's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    handlercheck(prog_name="handlercheck")
