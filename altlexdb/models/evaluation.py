"""Score a model on a corpus's labels."""

import polars as pl

from altlexdb.models.examples import read_examples
from altlexdb.models.registry import load_classifier
from altlexdb.models.storage import model_task, save_evaluation
from altlexdb.progress import log
from altlexdb.store.connection import PATIENT_WAIT, Database, reading, writing
from altlexdb.store.rows import registered, scalar
from altlexdb.tagging.evaluation import evaluate_tagger


def evaluate(corpus: str, model: str | None = None, *, db: Database = None) -> pl.DataFrame:
    """Classify the corpus's labelled connectives, by default with the shipped encoder, and score the result.

    It looks for no other connectives. The scores go to `evaluations`, the predictions to `label_predictions`.
    """
    with reading(db) as con:
        task = model_task(con, model)
    if model and task == "tagger":
        return evaluate_tagger(corpus, model, db=db)
    examples = read_examples(corpus, db)
    with writing(db, PATIENT_WAIT) as con:
        classifier = load_classifier(con, model)
    with reading(db, PATIENT_WAIT) as con:
        predicted = classifier.classify(con, examples.rename({"direction": "labelled_direction"}))
    outcomes = predicted.rename({"direction": "predicted_direction", "labelled_direction": "direction"})
    name = classifier.name
    with (
        writing(db, PATIENT_WAIT) as con,
        registered(con, outcomes=outcomes.with_columns(run=pl.lit(name))),
    ):
        con.execute(
            "delete from label_predictions where model = ? and sentence_id in "
            "(select sentence_id from sentences join documents using (document_id) where corpus = ? "
            "union all select sentence_id from outcomes)",
            [name, corpus],
        )
        con.execute(
            "insert into label_predictions select run, sentence_id, start_char, end_char, "
            "is_causal, direction, probability, predicted_direction from outcomes"
        )
        scores = con.sql("select * exclude (run) from classification_scores('outcomes')").pl()
        save_evaluation(con, name, corpus, scores.with_columns(label=pl.lit("causal"), measure=pl.lit("connective")))
        seen = scalar(
            con,
            "select count(*) from outcomes semi join (from model_sentences where model = ?) using (sentence_key)",
            [name],
        )
    if seen:
        log.warning(
            "%s learned from the sentences of %d of these %d connectives, which flatters it; "
            "training again with --exclude drops them",
            name, seen, examples.height,
        )  # fmt: skip
    return scores.select(pl.lit(name).alias("model"), pl.lit(corpus).alias("corpus"), pl.all())
