"""The library's logger. Its warnings are for users: they reach the terminal and the report."""

import logging

log = logging.getLogger("genespan")
