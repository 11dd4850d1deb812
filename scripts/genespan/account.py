"""An account of every row, column and name of the user's files that was not used as it stood."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path

from genespan.errors import CURRENT_FILE, listed
from genespan.labels import counted


@dataclass(frozen=True)
class Entry:
    """The `names` of some rows, columns or genes (the `kind`), what became of them, and why."""

    kind: str
    fate: str
    reason: str
    names: list[str]
    files: list[str]

    @property
    def summary(self) -> str:
        return f"{counted(len(self.names), self.kind)} {self.fate} ({self.reason})"

    @property
    def file_names(self) -> list[str]:
        """Without their folders, for a page that gets mailed."""
        return list(dict.fromkeys(Path(file).name for file in self.files))

    def __str__(self) -> str:
        return f"{self.summary}: {listed(self.names)}."


_ACCOUNT: ContextVar[list[Entry] | None] = ContextVar("account", default=None)


@contextmanager
def keeping_account() -> Iterator[list[Entry]]:
    """Collects what `record` is told, under the file that `concerning` names at the time."""
    account: list[Entry] = []
    token = _ACCOUNT.set(account)
    try:
        yield account
    finally:
        _ACCOUNT.reset(token)


def record(kind: str, names: Iterable[object], fate: str, reason: str) -> Entry | None:
    """The entry, unless there are no names. Files that lose the same things share one."""
    file = CURRENT_FILE.get()
    entry = Entry(kind, fate, reason, list(map(str, names)), [file] if file else [])
    if not entry.names:
        return None
    if (account := _ACCOUNT.get()) is not None:
        for earlier in account:
            if (earlier.kind, earlier.reason, earlier.names) == (kind, reason, entry.names):
                earlier.files.extend(set(entry.files) - set(earlier.files))
                break
        else:
            account.append(entry)
    return entry


def set_aside(kind: str, names: Iterable[object], reason: str) -> Entry | None:
    return record(kind, names, "set aside", reason)
