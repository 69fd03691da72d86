"""Store relations without a model, so that the views can be tested alone."""

import re

import polars as pl

from altlexdb.store.connection import writing
from altlexdb.store.rows import insert, reserve_ids, scalar

_MARK = re.compile(r"\[(.*?)\]|\{(.*?)\}|<(.*?)>")


def store_marked(ingest, texts, corpus="c"):
    """Each text marks [causes], {effects} and one <connective>. Without arguments, the parse supplies them."""
    texts = texts if isinstance(texts, dict) else {text: text for text in texts}
    loaded = ingest({name: re.sub(r"[][{}<>]", "", text) for name, text in texts.items()}, corpus)
    with writing() as con:
        con.execute(
            "insert into models (model, task, kind) select 'm', 'connectives', 'test' "
            "except select model, task, kind from models"
        )
        first = reserve_ids(con, "relation_id", len(texts))
        relations, arguments = [], []
        for relation_id, (document_id, text) in enumerate(
            zip(loaded["document_id"], texts.values(), strict=True), first
        ):
            for number, mark in enumerate(_MARK.finditer(text)):
                words, start = mark[mark.lastindex], mark.start() - 2 * number
                span = {"relation_id": relation_id, "model": "m", "start_char": start, "end_char": start + len(words)}
                if mark.lastindex < 3:
                    arguments.append(span | {"role": ("cause", "effect")[mark.lastindex - 1], "text": words})
                    continue
                query = "select max(sentence_id) from sentences where document_id = ? and start_char <= ?"
                direction = "reason" if re.search(r"(?i)because|due|by|from", words) else "result"
                sentence_id = scalar(con, query, [document_id, start])
                relations.append(span | {"sentence_id": sentence_id, "direction": direction, "probability": 1.0})
        insert(con, "relations", pl.DataFrame(relations))
        insert(con, "arguments", pl.DataFrame(arguments))
        con.execute(
            "insert into detections (document_id, model, digest) select unnest(?), 'm', ''",
            [loaded["document_id"].to_list()],
        )
        con.execute("create temp table bare as from relations anti join arguments using (relation_id)")
        con.execute("insert into arguments by name from parse_arguments('bare')")
