"""Small files for the readers, and what the readers say of them."""

from genespan.account import keeping_account
from genespan.reading.matrices import read_matrix
from genespan.reading.options import MatrixOptions
from genespan.workflow.inputs import find_files


def saved(folder, content, name="file.csv", encoding="utf-8"):
    (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content, encoding, newline="")
    return str(path)


def read(path, values="counts", **options):
    return read_matrix(find_files(str(path), "matrix"), MatrixOptions(values, **options))


def account_of(function, *arguments, **keywords):
    """The function's result, and the reason given for each name in its account."""
    with keeping_account() as account:
        result = function(*arguments, **keywords)
    return result, {name: entry.reason for entry in account for name in entry.names}
