import hashlib
import json
from pathlib import Path

from job import Job, run


def main(job: Job) -> None:
    checksums = {}
    for path in (path for setting in job.params.files for path in job.files(setting)):
        with Path(path).open("rb") as file:
            checksums[path] = hashlib.file_digest(file, "sha256").hexdigest()
    job.output.checksums.write_text(json.dumps(checksums, indent=2) + "\n")


if __name__ == "__main__":
    run(main)
