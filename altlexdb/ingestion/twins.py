"""Recognise a document by its text, where a tool has named it by a number of its own."""

from collections import defaultdict

import polars as pl

from altlexdb.readers.annotations.records import Annotations
from altlexdb.store.connection import Connection
from altlexdb.store.rows import registered

_STORED = "select text, list(name) from documents semi join new_texts using (text) where corpus = ? group by text"


def rename_twins(con: Connection, found: Annotations, corpus: str) -> None:
    """Give a numbered document the name of the one stored or earlier document that has its text.

    So one project for each annotator, or texts ingested beforehand, make no second document.
    A text that one file holds under two numbers stays two documents.
    """
    texts = {document.name: document.text for document in found.documents}
    if not found.numbered or any(texts[document.name] != document.text for document in found.documents):
        return
    with registered(con, new_texts=pl.DataFrame({"text": list(texts.values())}, {"text": pl.String})):
        known = {text: set(names) for text, names in con.execute(_STORED, [corpus]).fetchall()}
    renamed = {}
    for numbers in found.numbered.values():
        numbers_of = defaultdict(set)
        for number in numbers:
            numbers_of[texts[number]].add(number)
        for text, own in numbers_of.items():
            if len(own) == len(twins := known.setdefault(text, own)) == 1:
                renamed[min(own)] = min(twins)
    for document in found.documents:
        document.name = renamed.get(document.name, document.name)
    for work in found.works:
        work.document = renamed.get(work.document, work.document)
    found.judgments = [j._replace(item=renamed.get(j.item, j.item)) for j in found.judgments]
