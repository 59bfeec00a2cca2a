"""The files of the puzz.link editor."""

import re

HEADER = re.compile(r"^[ \t]*(v:.*?[\s/]+)?pzprv3(?=[\s./])", re.IGNORECASE | re.MULTILINE)
