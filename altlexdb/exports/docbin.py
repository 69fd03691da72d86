"""Write parsed documents as a spaCy DocBin, with connectives, causes, effects and spans as span groups."""

from pathlib import Path
from typing import Any

import duckdb

from altlexdb.exports.conllu import choose_sentences
from altlexdb.store.connection import Connection

_DOCUMENTS = """
with chosen as (select distinct document_id from sentences semi join chosen_sentences using (sentence_id)),
words as (
    select document_id, list(tokens order by sentence_id, tokens.position) as tokens
    from tokens join sentences using (sentence_id) semi join chosen using (document_id)
    group by all
),
marked as (
    select document_id, 'causal' as kind, role as label, arguments.start_char, arguments.end_char
    from arguments join relations using (relation_id) join sentences using (sentence_id)
    union select document_id, 'causal', 'connective', relations.start_char, relations.end_char
    from relations join sentences using (sentence_id)
    union select document_id, source, label, start_char, end_char from span_annotations where accepted
),
groups as (
    select document_id, list((kind, label, start_char, end_char) order by start_char, end_char, label) as spans
    from marked semi join chosen using (document_id)
    group by all
)
select corpus, name, title, language, text, tokens, coalesce(spans, [])
from words join documents using (document_id) left join groups using (document_id)
order by document_id
"""


def write(con: Connection, rows: duckdb.DuckDBPyRelation, path: Path) -> None:
    import spacy
    from spacy.tokens import DocBin

    choose_sentences(con, rows)
    vocab, docs = spacy.blank("xx").vocab, DocBin(store_user_data=True)
    for corpus, name, title, language, text, tokens, spans in con.sql(_DOCUMENTS).iter_rows(64):
        doc = _doc(vocab, text, tokens)
        doc.user_data.update(corpus=corpus, name=name, title=title, language=language)
        for kind, label, start, end in spans:
            if span := doc.char_span(start, end, label, alignment_mode="expand"):
                doc.spans.setdefault(kind).append(span)
        docs.add(doc)
    path.write_bytes(docs.to_bytes())


def _doc(vocab: Any, text: str, tokens: list[dict[str, Any]]) -> Any:
    """spaCy keeps white space as tokens, so `doc.text` is the stored text and the offsets still hold."""
    from spacy.tokens import Doc

    words: list[dict[str, Any]] = []
    places: dict[tuple[int, int], int] = {}
    end = 0
    for token in [*tokens, {"start_char": len(text)}]:
        gap = text[end : token["start_char"]]
        if words and gap.startswith(" "):
            words[-1]["space"], gap = True, gap[1:]
        if gap:
            words.append({"text": gap, "lemma": gap, "pos": "SPACE", "tag": "_SP", "dep": "dep", "gap": True})
        if "text" in token:
            # Words that share one written token, as in French "du", become one.
            if token["start_char"] >= end:
                words.append(token)
            places[token["sentence_id"], token["position"]] = len(words) - 1
            end = token["end_char"]
    heads, entities = [], []
    for i, word in enumerate(words):
        if "gap" in word:
            heads.append(i - 1 if i else min(1, len(words) - 1))
        else:
            heads.append(places.get((word["sentence_id"], word["head"]), i))
        entity = word.get("entity")
        continues = i and words[i - 1].get("entity") == entity and word.get("position")
        entities.append(f"{'I' if continues else 'B'}-{entity}" if entity else "O")

    def column(name: str) -> list[str]:
        return [word.get(name) or "" for word in words]

    return Doc(
        vocab,
        words=column("text"),
        spaces=["space" in word for word in words],
        lemmas=column("lemma"),
        pos=column("pos"),
        tags=column("tag"),
        morphs=column("morph"),
        heads=heads,
        deps=[dep or "dep" for dep in column("dep")],
        ents=entities,
    )
