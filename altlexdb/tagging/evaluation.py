"""Score a tagger with the measure that scores the crowd's agreement."""

import json

import polars as pl

from altlexdb.errors import AltlexError
from altlexdb.models.storage import save_evaluation
from altlexdb.progress import log
from altlexdb.store.connection import PATIENT_WAIT, Database, reading, writing
from altlexdb.store.rows import registered, require_corpus, scalar
from altlexdb.tagging.examples import choose_spans, documents_read_by
from altlexdb.tagging.prediction import SEEN_FILE, find_tagger, tag_documents

_SCORES = """
with predicted as materialized (from span_work where corpus = $corpus and source = 'model' and worker = $model)
select
    label,
    measure,
    sum(reference_units)::bigint as items,
    sum(marked_hits) / nullif(sum(marked_units), 0) as "precision",
    sum(reference_hits) / nullif(sum(reference_units), 0) as recall,
    sum(matched) / nullif(sum(units), 0) as f1,
    null::double as accuracy,
    count(distinct document_id) as documents
from span_scores('predicted', 'unseen_spans')
group by label, measure
order by label, list_position(['exact', 'partial', 'character'], measure)
"""


def evaluate_tagger(corpus: str, model: str, *, db: Database = None) -> pl.DataFrame:
    """Exact, partial and character scores for each label, on texts that the tagger did not learn from.

    The reference is the experts' spans. Without experts, it is the kind of spans that the tagger learned from.
    """
    with reading(db) as con:
        require_corpus(con, corpus)
        tagger = find_tagger(con, model)
        seen = scalar(con, "select decode(content) from model_files where model = ? and file = ?", [model, SEEN_FILE])
        source = tagger.settings["spans"]
        if documents_read_by(con, corpus, "expert"):
            source = "expert"
        elif source == "expert":
            source = "2-match"
        documents = choose_spans(con, corpus, source)
        reference = con.sql("from chosen_spans").pl()
    labels = tagger.settings["labels"]
    if not set(labels) & set(reference["label"]):
        raise AltlexError(f"{model!r} marks {', '.join(labels)}, and no {source} span of {corpus!r} has such a label")
    unseen = documents.filter(~pl.col("digest").is_in(json.loads(seen)))
    if unseen.is_empty():
        raise AltlexError(
            f"{model!r} learned from every text of {corpus!r} that has {source} spans, so none can score it; "
            "train it with a larger --holdout, or evaluate it on another corpus"
        )
    log.info("scoring against the %s spans of %d documents that the tagger has not seen", source, unseen.height)
    tag_documents(tagger, corpus, unseen["document_id"].to_list(), False, db)
    reference = reference.join(unseen, on="document_id", how="semi")
    with writing(db, PATIENT_WAIT) as con, registered(con, unseen_spans=reference):
        scores = con.sql(_SCORES, params={"corpus": corpus, "model": model}).pl()
        save_evaluation(con, model, corpus, scores.drop("documents"))
    return scores.select(pl.lit(model).alias("model"), pl.lit(corpus).alias("corpus"), pl.all())
