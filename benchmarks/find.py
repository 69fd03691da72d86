"""`find` on 10 million tokens at scale 10, beside spaCy's Matcher over the same parses."""

from functools import partial
from pathlib import Path

import altlexdb
from altlexdb.store.connection import reading, writing
from altlexdb.store.rows import scalar
from benchmarks.harness import Bench

TOKENS = 1_000_000
PATTERNS = {
    '[lemma="lead"] "to" [pos="DET"]': [{"LEMMA": "lead"}, {"ORTH": "to"}, {"POS": "DET"}],
    '"the" [] "of"': [{"ORTH": "the"}, {}, {"ORTH": "of"}],
    '[lemma="lead"] []{0,3} "to" [pos="NOUN"]': [{"LEMMA": "lead"}, {"OP": "{0,3}"}, {"ORTH": "to"}, {"POS": "NOUN"}],
    '"(caus|result).*"%c [pos="ADP"] [tag="DT|NN.*"]': [
        {"LOWER": {"REGEX": "^(caus|result)"}},
        {"POS": "ADP"},
        {"TAG": {"REGEX": "^(DT$|NN)"}},
    ],
    '[pos="DET"] [pos="ADJ"] [pos="NOUN"]': [{"POS": "DET"}, {"POS": "ADJ"}, {"POS": "NOUN"}],
    '"because" "of" [pos="DET|ADJ"]* [pos="NOUN"]+': [
        {"ORTH": "because"},
        {"ORTH": "of"},
        {"POS": {"IN": ["DET", "ADJ"]}, "OP": "*"},
        {"POS": "NOUN", "OP": "+"},
    ],
}


def run(bench: Bench) -> None:
    altlexdb.ingest_text(bench.data / "wiki_pairs" / "english.jsonl", "small", db=bench.db)
    copies = replicate(bench.db, TOKENS * bench.scale)
    bench.record("tokens", altlexdb.sql("select count(*) from tokens", db=bench.db).item())
    peer = _Peer(bench.db, copies) if bench.peers else None
    altlexdb.find('"warm-up"', db=bench.db)
    for pattern, rule in PATTERNS.items():
        name = "`" + pattern.replace("|", r"\|") + "`"
        seconds = bench.call(name, partial(altlexdb.find, pattern, db=bench.db))
        bench.cli(name, "find", pattern)
        bench.sql(name, altlexdb.find_sql(pattern))
        hits = altlexdb.find(pattern, db=bench.db).select("sentence_id", "first_token", "last_token")
        bench.record(f"{name}, hits", hits.height)
        if peer:
            peer_seconds = bench.call(f"{name}, spaCy Matcher, parses in memory", partial(peer.match, rule), "peer")
            bench.record(f"{name}, times as fast as that", peer_seconds / seconds)
            if sorted(hits.rows()) != sorted(peer.hits):
                raise RuntimeError(f"find and the Matcher disagree on {pattern}")
    pattern = next(iter(PATTERNS))
    if peer:
        stored = partial(peer.match, PATTERNS[pattern], from_store=True)
        bench.call("the first pattern, spaCy Matcher, parses stored as DocBin", stored, "peer")
    bench.call(
        "the first pattern, in a small corpus of that store", partial(altlexdb.find, pattern, "small", db=bench.db)
    )
    bench.call("the first pattern, counted by lemma", partial(altlexdb.find, pattern, count="lemma", db=bench.db))


def replicate(db: Path, tokens: int) -> int:
    """Copy the parsed corpus into a corpus named big until the store has that many tokens. Returns how many copies."""
    with writing(db, transaction=False) as con:
        copies = -(-tokens // scalar(con, "select count(*) from tokens"))
        documents = scalar(con, "select max(document_id) from documents")
        sentences = scalar(con, "select max(sentence_id) from sentences")
        moved_document = f"document_id + copy * {documents} as document_id"
        moved_sentence = f"sentence_id + copy * {sentences} as sentence_id"
        con.execute("insert into corpora values ('big')")
        for table, changes, order in [
            ("documents", f"{moved_document}, 'big' as corpus, name || '#' || copy as name", "document_id"),
            ("sentences", f"{moved_document}, {moved_sentence}", "sentence_id"),
            ("tokens", moved_sentence, "sentence_id, position"),
        ]:
            con.execute(
                f"insert into {table} select original.* replace ({changes}) "
                f"from {table} as original, range(1, {copies}) as copies (copy) order by copy, {order}"
            )
    return copies


class _Peer:
    """The Matcher, which builds no context. At its best, every parse is already a Doc in memory.

    Hits that cross a sentence are dropped afterwards, since `find` has none.
    """

    def __init__(self, db: Path, copies: int) -> None:
        import spacy
        from spacy.tokens import Doc, DocBin

        self.vocab, self.copies, self.documents, self.hits = spacy.blank("en").vocab, copies, [], []
        with reading(db) as con:
            self.sentences = scalar(con, "select count(*) from sentences") // copies
            rows = con.execute(
                """
                select list(columns('^(word|lemma|pos|tag|sentence_id|place)$') order by sentence_id, place)
                from (
                    select document_id, tokens.text as word, lemma, pos, tag, sentence_id, tokens.position as place
                    from tokens join sentences using (sentence_id) join documents using (document_id)
                    where corpus = 'small'
                )
                group by document_id
                """
            ).fetchall()
        for words, lemmas, pos, tags, sentence_ids, places in rows:
            self.documents.append((Doc(self.vocab, words, lemmas=lemmas, pos=pos, tags=tags), sentence_ids, places))
        self.stored = DocBin(["LEMMA", "POS", "TAG"], docs=[parse for parse, _, _ in self.documents]).to_bytes()

    def match(self, rule: list[dict], from_store: bool = False) -> None:
        from spacy.matcher import Matcher
        from spacy.tokens import DocBin

        def documents() -> list[tuple]:
            if not from_store:
                return self.documents
            parses = DocBin().from_bytes(self.stored).get_docs(self.vocab)
            return [(parse, *known[1:]) for parse, known in zip(parses, self.documents, strict=True)]

        matcher = Matcher(self.vocab)
        matcher.add("pattern", [rule])
        self.hits = [
            (sentence_ids[start] + copy * self.sentences, places[start], places[end - 1])
            for copy in range(self.copies)
            for document, sentence_ids, places in documents()
            for _, start, end in matcher(document)
            if sentence_ids[start] == sentence_ids[end - 1]
        ]
