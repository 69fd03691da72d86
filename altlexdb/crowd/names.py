"""Carry a name's label to its later mentions.

Workers mark "Ada Lovelace" and pass over a bare "Lovelace". They all do, so no model of their
disagreement can learn it. The rule acts only where the task is evidently to mark names.
"""

import numpy as np
import polars as pl

from altlexdb.crowd.stretches import expand
from altlexdb.crowd.words import Words

# So many imaginary unmarked names keep a small corpus from passing for a name task by chance.
_DOUBT = 50


def repeat_names(words: Words, spans: pl.DataFrame) -> pl.DataFrame:
    """New spans for unmarked names that lie in a span elsewhere in their document.

    A name is a capitalised word that the corpus never has in lower case. Nothing is added unless
    spans cover most names inside sentences. Both frames have label, start, end and confidence.
    """
    word, place = pl.col("word"), pl.col("place")
    forms = words.table["word"].unique()
    proper = forms.filter(forms.str.contains(r"^\p{Lu}\w") & ~forms.str.to_lowercase().is_in(forms.implode()))
    names = words.table.with_row_index("place").cast({"place": pl.Int64}).filter(word.is_in(proper.implode()))
    covered, owner = expand(*words.touched(spans["start"].to_numpy(), spans["end"].to_numpy()))
    labelled = names.join(spans.select("label", "confidence")[owner].with_columns(place=covered), on="place")
    share = labelled.filter(~pl.col("opens"))["place"].n_unique() / (np.sum(~names["opens"].to_numpy()) + _DOUBT)
    if share <= 0.5:
        return spans.clear()
    known = labelled.sort("confidence", "label").unique(["document", "word"], keep="last")
    continues = (place.diff() == 1) & (pl.col("label").diff() == 0) & ~pl.col("opens")
    return (
        names.join(labelled, on="place", how="anti")
        .join(known.select("document", "word", "label", "confidence"), on=["document", "word"])
        .sort("place")
        .group_by((~continues.fill_null(False)).cum_sum().alias("mention"))
        .agg(pl.col("label").first(), pl.col("start").min(), pl.col("end").max(), pl.col("confidence").min() * share)
        .select(spans.columns)
    )
