"""The crowd's work on a corpus as arrays, on one number line that holds all texts once for each label.

A *task* is a document and a label, a *reader* is a worker and a label, and a *reading* is a reader's
work on a task.
"""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from altlexdb.crowd.words import Flags, Ints, Words

_SLIPS = 0.1


@dataclass(frozen=True)
class Work:
    words: Words
    labels: int
    reader_label: Ints  # of each reader
    task: Ints  # of each reading
    reader: Ints  # of each reading
    reading: Ints  # of each span; one reading's spans do not overlap each other
    start: Ints  # of each span
    end: Ints  # of each span

    @property
    def tasks(self) -> int:
        return len(self.words.counts) * self.labels

    def only(self, readings: Flags) -> "Work":
        """The work of some readings."""
        spans = readings[self.reading]
        return replace(
            self,
            task=self.task[readings],
            reader=self.reader[readings],
            reading=(np.cumsum(readings) - 1)[self.reading[spans]],
            start=self.start[spans],
            end=self.end[spans],
        )


def arrange(words: Words, readings: pl.DataFrame, pieces: pl.DataFrame, may_snap: bool) -> Work:
    """Number the readings, and place their spans on the line without the white space at their edges.

    Both frames number `document`, `worker` and `label` from 0, and `pieces` adds offsets.
    """
    labels = int(readings["label"].to_numpy().max()) + 1
    readings = readings.sort("label", "document", "worker").with_columns(
        reading=pl.int_range(pl.len()),
        task=pl.col("document") * labels + pl.col("label"),
        reader=(pl.col("worker") * labels + pl.col("label")).rank("dense").cast(pl.Int64) - 1,
    )
    pieces = pieces.join(readings, on=["document", "worker", "label"])
    base = words.text_starts[pieces["document"].to_numpy()]
    start, end = base + pieces["start_char"].to_numpy(), base + pieces["end_char"].to_numpy()
    worded = np.less(*words.touched(start, end))
    pieces, (start, end) = pieces.filter(worded), words.trim(start[worded], end[worded])
    if may_snap and words.is_tokenized():
        start, end, kept = _snap(words, start, end)
        pieces, start, end = pieces.filter(kept), start[kept], end[kept]
    shift = pieces["label"].to_numpy() * words.size
    spans = _merge(pieces.select("reading", start=start + shift, end=end + shift))
    reader_label = readings.unique("reader").sort("reader")["label"].to_numpy()
    task, reader = readings["task"].to_numpy(), readings["reader"].to_numpy()
    return Work(words, labels, reader_label, task, reader, *(column.to_numpy() for column in spans))


def _snap(words: Words, start: Ints, end: Ints) -> tuple[Ints, Ints, Flags]:
    """In tokenised text, widen spans to whole tokens ("U.S" to "U.S."), and drop the few that cut a word.

    If many spans cut words, the workers mean to, and nothing changes.
    """
    first, last = words.touched(start, end)
    whole = (start == words.starts[first]) & (end == words.ends[last - 1])
    if (~whole).sum() > _SLIPS * len(whole):
        return start, end, np.ones_like(whole)
    token_starts, token_ends = words.token_bounds()
    return token_starts[first], token_ends[last - 1], whole


def _merge(spans: pl.DataFrame) -> pl.DataFrame:
    """Join each reading's overlapping spans, so that nobody votes twice for a character."""
    reach = pl.col("end").cum_max().shift().over("reading")
    return (
        spans.sort("reading", "start", "end")
        .group_by((pl.col("start") >= reach).fill_null(True).cum_sum().alias("run"), maintain_order=True)
        .agg(pl.col("reading").first(), pl.col("start").first(), pl.col("end").max())
        .drop("run")
    )
