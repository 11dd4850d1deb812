"""The one error that users see without a traceback."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import get_close_matches
from pathlib import Path

CURRENT_FILE: ContextVar[str | None] = ContextVar("file", default=None)


class InputError(Exception):
    """A fault in the config or the data. The message names the cause and the cure."""

    path: str | Path | None = None

    def __str__(self) -> str:
        return f"{self.path}: {self.args[0]}" if self.path else str(self.args[0])


@contextmanager
def concerning(source: object) -> Iterator[None]:
    """If `source` is a path, name it in the account and in any InputError that names none yet."""
    path = source if isinstance(source, str | Path) else None
    token = CURRENT_FILE.set(str(path) if path else None)
    try:
        yield
    except InputError as error:
        error.path = error.path or path
        raise
    finally:
        CURRENT_FILE.reset(token)


def listed(names: Iterable[object], most: int = 6) -> str:
    """The first few names, quoted, and how many more there are."""
    quoted = [f"'{name}'" for name in names]
    rest = f" and {len(quoted) - most:,} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest


def with_nearest(names: Iterable[str], known: Iterable[str], most: int = 4) -> str:
    """Unmatched names, each with the known name that it most resembles."""
    names, known = list(names), list(known)[:50_000]
    described = []
    for name in names[:most]:
        # GSM100_liver is GSM100, however much more it resembles GSM101.
        first_word = re.split(r"[\W_]", name)[0]
        nearest = [first_word] if first_word in known else get_close_matches(name, known, 1, 0.4)
        described.append(f"'{name}'" + (f" (nearest: '{nearest[0]}')" if nearest else ""))
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(described) + rest
