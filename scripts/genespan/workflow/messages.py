"""What jobs said in their logs, for the end of a run, where a user will see it."""

from pathlib import Path

LOG_FORMAT = "%(asctime)s %(levelname)s %(message)s"
# Set where the run repeats errors at its end, so that a job need not print them as well.
RUN_SHOWS_ERRORS = "GENESPAN_RUN_SHOWS_ERRORS"


def logged(folders: list[Path], level: str, since: float) -> list[str]:
    """The distinct messages of one level in the logs written since a time."""
    logs = (log for folder in folders for log in sorted(folder.glob("logs/*.log")))
    messages = [
        f"{log.parent.parent.name}: {parts[3]}" if level == "WARNING" else parts[3]
        for log in logs
        if log.stat().st_mtime >= since
        for line in log.read_text("utf-8").splitlines()
        if (parts := line.split(" ", 3))[2:3] == [level]
    ]
    return list(dict.fromkeys(messages))
