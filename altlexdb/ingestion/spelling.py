"""Give one spelling to labels that people or spreadsheets wrote in several ways."""

import re
import unicodedata
from collections import Counter

from altlexdb.progress import log
from altlexdb.readers.annotations.records import Annotations
from altlexdb.store.connection import Connection

_STORED_LABELS = """
select distinct label from spans semi join (from documents where corpus = $1) using (document_id)
union
select label from judgments where corpus = $1
order by label
"""


def unify_labels(con: Connection, found: Annotations, corpus: str) -> None:
    """Labels that differ only in case, Unicode form or a final `.` or `.0` take the stored or commonest spelling."""
    used = Counter(span.label for work in found.works for span in work.spans)
    used.update(judgment.label for judgment in found.judgments)
    stored = [label for (label,) in con.execute(_STORED_LABELS, [corpus]).fetchall()]
    spellings: dict[str, str] = {}
    for label in [*stored, *sorted(used, key=lambda label: (-used[label], label))]:
        spellings.setdefault(_key(label), label)
    changes = {label: spellings[_key(label)] for label in used.keys() - {*stored, *spellings.values()}}
    if not changes:
        return
    log.warning("labels respelled: %s", ", ".join(f"{old!r} as {new!r}" for old, new in sorted(changes.items())))
    for work in found.works:
        work.spans = [span._replace(label=changes.get(span.label, span.label)) for span in work.spans]
    found.judgments = [j._replace(label=changes.get(j.label, j.label)) for j in found.judgments]


def _key(label: str) -> str:
    return re.sub(r"^(-?\d+)[.,]0$", r"\1", unicodedata.normalize("NFKC", label)).casefold().removesuffix(".")
