"""Infer consensus spans: decide each stretch, join the kept ones, and settle rival labels."""

from typing import Literal

import numpy as np
import polars as pl

from altlexdb.crowd.names import repeat_names
from altlexdb.crowd.reliability import fit_reliability
from altlexdb.crowd.stacking import judge_stretches
from altlexdb.crowd.stretches import Stretches, expand
from altlexdb.crowd.words import Flags, Floats, Ints, Words
from altlexdb.crowd.work import arrange


def infer_spans(
    texts: pl.Series,
    readings: pl.DataFrame,
    pieces: pl.DataFrame,
    rivals: pl.DataFrame,
    method: Literal["stacked", "dawid-skene", "majority"],
) -> pl.DataFrame:
    """Rows of document, label, start_char, end_char and confidence.

    Documents (as in `texts`), workers and labels are numbered from 0. `rivals` has the pairs of
    labels that may not overlap, in both orders.
    """
    words = Words(texts)
    labels = readings["label"].n_unique()
    # Where labels nest, a cut inside a token means something, as in anti[depressant].
    may_snap = method == "stacked" and rivals.height == labels * (labels - 1)
    stretches = Stretches(arrange(words, readings, pieces, may_snap))
    if not stretches.count:
        return pieces.clear().select("document", "label", "start_char", "end_char", confidence=0.0)
    reliability = fit_reliability(stretches)
    if method == "stacked":
        chance, kept = judge_stretches(stretches, reliability)
    else:
        chance = stretches.share() if method == "majority" else reliability.belief(stretches)
        kept = chance > 0.5
    say = np.ones_like(reliability.edges) if method == "majority" else reliability.edges
    first, last = _join(stretches, kept, say)
    mass = np.cumsum(np.concatenate([[0], chance * (stretches.end - stretches.start)]))
    confidence = ((mass[last + 1] - mass[first]) / (stretches.end[last] - stretches.start[first])).round(6)
    start, end = words.trim(stretches.start[first] % words.size, stretches.end[last] % words.size)
    label = stretches.label[first]
    spans = pl.DataFrame({"label": label, "start": start, "end": end, "confidence": confidence})
    spans = spans.filter(_survivors(label, start, end, confidence, rivals))
    if method == "stacked":
        spans = pl.concat([spans, repeat_names(words, spans)])
    document = np.searchsorted(words.text_starts, spans["start"].to_numpy(), "right") - 1
    base = pl.Series(words.text_starts[document])
    return spans.select(
        document=document,
        label="label",
        start_char=pl.col("start") - base,
        end_char=pl.col("end") - base,
        confidence="confidence",
    )


def _join(stretches: Stretches, kept: Flags, say: Floats) -> tuple[Ints, Ints]:
    """The first and last stretch of each span.

    Kept stretches with nothing but white space between them make one span, unless the readers who
    part them outweigh those who run through.
    """
    starts, ends = stretches.at_edges(say)
    chosen = np.flatnonzero(kept & (stretches.words > 0))
    left, right = chosen[:-1], chosen[1:]
    breaks = np.cumsum((stretches.words > 0) | ~stretches.marked)
    running = (stretches.of_markers(say) - starts[:-1])[right]
    joined = (breaks[right] - breaks[left] == 1) & (running + 1e-9 >= np.minimum(ends[left + 1], starts[right]))
    return np.concatenate([chosen[:1], right[~joined]]), np.concatenate([left[~joined], chosen[-1:]])


def _survivors(label: Ints, start: Ints, end: Ints, confidence: Floats, rivals: pl.DataFrame) -> Flags:
    """Of two overlapping spans with rival labels, only the more confident one stays."""
    order = np.argsort(start, kind="stable")
    later, earlier = expand(np.arange(1, len(order) + 1), np.searchsorted(start[order], end[order]))
    a, b = order[earlier], order[later]
    contests = (
        pl.DataFrame({"a": a, "b": b, "label": label[a], "rival": label[b]})
        .with_columns(a_wins=confidence[a] >= confidence[b], strength=np.maximum(confidence[a], confidence[b]))
        .join(rivals, on=["label", "rival"], how="semi")
        .sort("strength", "a", "b", descending=True)
    )
    alive = np.ones(len(label), bool)
    # A span that has already lost removes no other, so the order matters.
    for first, second, first_wins in contests.select("a", "b", "a_wins").iter_rows():
        if alive[first] and alive[second]:
            alive[second if first_wins else first] = False
    return alive
