"""The `evoplay` command. Each command imports what it needs, so that help is instant."""

import errno
import sys

import typer

from . import browsing, evolving, levels, measuring, opponents, studies, watching

_NO_MEMORY = "Error: there is too little memory for this. Try smaller settings or fewer --workers."

app = typer.Typer(
    help="Evolve game players in seconds, watch them play and look inside their networks.",
    epilog="Start with: evoplay demo",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for group in (evolving, measuring, watching, levels, studies, opponents, browsing):
    app.add_typer(group.app)


def main() -> None:
    try:
        app(prog_name="evoplay")
    except MemoryError:
        sys.exit(_NO_MEMORY)
    except OSError as error:
        if error.errno == errno.ENOMEM:
            sys.exit(_NO_MEMORY)
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EACCES, errno.EROFS):
            raise
        place = f"{error.filename}: " if error.filename else "Cannot write: "
        sys.exit(f"Error: {place}{error.strerror}. What was saved before is whole.")
    except ValueError as error:
        from ...games import InputError

        if not isinstance(error, InputError):
            raise
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
