"""What a model found in a batch of documents, as rows of the store."""

from typing import NamedTuple

import polars as pl

from altlexdb.models.encoder import CAUSAL, Link
from altlexdb.models.registry import Classifier
from altlexdb.store.connection import Connection
from altlexdb.store.references import delete_rows
from altlexdb.store.rows import registered, reserve_ids

# Offsets count from the start of the sentence. A candidate is named by its sentence and its `opens`.
_KEY = {"sentence_id": pl.Int64, "opens": pl.Int32}
_CANDIDATE = _KEY | {"closes": pl.Int32, "probability": pl.Float64, "direction": pl.String}
_ARGUMENT = _KEY | {"role": pl.String, "first": pl.Int32, "last": pl.Int32}


class Batch(NamedTuple):
    """Documents and their sentences, in order, with the links of those sentences that have been read."""

    documents: pl.DataFrame
    sentences: pl.DataFrame
    links: list[list[Link]]

    def split(self) -> tuple["Batch", "Batch"]:
        """The documents that have been read to their end, and the rest."""
        finished = pl.col("document_id") < self.sentences["document_id"][len(self.links)]
        count = self.sentences.filter(finished).height
        return (
            Batch(self.documents.filter(finished), self.sentences[:count], self.links[:count]),
            Batch(self.documents.filter(~finished), self.sentences[count:], self.links[count:]),
        )


class Findings(NamedTuple):
    candidates: pl.DataFrame
    arguments: pl.DataFrame


def encoder_findings(batch: Batch) -> Findings:
    pairs = zip(batch.sentences["sentence_id"], batch.links, strict=True)
    links = [(sentence, link) for sentence, own in pairs for link in own]
    candidates = [(sentence, link.start, link.end, link.probability, link.direction) for sentence, link in links]
    arguments = [
        (sentence, link.start, role, *span)
        for sentence, link in links
        for role, spans in link.arguments.items()
        for span in spans
    ]
    return Findings(
        pl.DataFrame(candidates, _CANDIDATE, orient="row"), pl.DataFrame(arguments, _ARGUMENT, orient="row")
    )


def linear_findings(con: Connection, batch: Batch, classifier: Classifier) -> Findings:
    """A linear model judges the phrases that it saw as causal in training, and marks no arguments."""
    with registered(con, read_sentences=batch.sentences):
        spans = con.sql("from known_phrases('read_sentences', ?)", params=[classifier.name]).pl()
    return Findings(classifier.classify(con, spans).select(*_CANDIDATE), pl.DataFrame(schema=_ARGUMENT))


def store_findings(con: Connection, batch: Batch, findings: Findings, model: str, digest: str) -> None:
    """Replace the documents' earlier results. A document that changed while it was being read is left out."""
    frames = {"read_documents": batch.documents, "read_sentences": batch.sentences.drop("text")}
    with registered(con, found=findings.candidates, marked=findings.arguments, **frames):
        con.execute(
            """
            create or replace temp table own_sentences as
            from sentences where document_id in (from read_documents);
            create or replace temp table own_documents as
            select document_id from documents
            where document_id in (from read_documents) and parser is not null
                and document_id not in (
                    select document_id from own_sentences anti join read_sentences using (sentence_id)
                )
            """
        )
        delete_rows(con, "detections", "document_id in (from own_documents)")
        for table in ("candidates", "relations"):
            delete_rows(
                con,
                table,
                "sentence_id in (select sentence_id from own_sentences semi join own_documents using (document_id))",
            )
        con.execute("insert into detections select document_id, ?, ? from own_documents", [model, digest])
        con.execute(
            """
            create or replace temp table own_candidates as
            select
                ? + row_number() over (order by sentence_id, opens) - 1 as relation_id, ? as model, found.*,
                start_char + opens as start_char, start_char + closes as end_char,
                regexp_replace(lower(text[opens + 1 : closes]), '\\s+', ' ', 'g') as phrase
            from found join own_sentences using (sentence_id)
            """,
            [reserve_ids(con, "relation_id", findings.candidates.height), model],
        )
        con.execute(
            f"""
            insert into candidates by name
            select sentence_id, model, start_char, end_char, phrase, probability
            from own_candidates order by relation_id;
            create or replace temp table own_relations as
            select * exclude (opens, closes, phrase) from own_candidates where probability >= {CAUSAL};
            insert into relations by name from own_relations order by relation_id;
            create or replace temp table own_arguments as
            select
                relation_id, model, role, sentence.start_char + "first" as start_char,
                sentence.start_char + "last" as end_char, text["first" + 1 : "last"] as text
            from marked
            join own_candidates using (sentence_id, opens)
            join own_sentences as sentence using (sentence_id);
            insert into arguments by name
            from completed_arguments('own_relations', 'own_arguments') order by relation_id, start_char
            """
        )
