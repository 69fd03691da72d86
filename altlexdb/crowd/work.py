"""The crowd's work on a corpus as arrays, on one number line that holds all texts once for each label.

A *task* is a document and a label, a *reader* is a worker and a label, and a *reading* is a reader's
work on a task.
"""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from altlexdb.crowd.words import Flags, Ints, Words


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


def arrange(words: Words, readings: pl.DataFrame, pieces: pl.DataFrame, whole_tokens: bool) -> Work:
    """Number the readings, and place their spans on the line without the white space at their edges.

    Both frames number `document`, `worker` and `label` from 0, and `pieces` adds offsets. With
    `whole_tokens`, a span that cuts a space-separated token counts for all of it.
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
    first, last = words.touched(start, end)
    worded = first < last
    first, last, pieces = first[worded], last[worded] - 1, pieces.filter(worded)
    if whole_tokens:
        token_starts, token_ends = words.token_bounds()
        start, end = token_starts[first], token_ends[last]
    else:
        start, end = np.maximum(start[worded], words.starts[first]), np.minimum(end[worded], words.ends[last])
    shift = pieces["label"].to_numpy() * words.size
    spans = _merge(pieces.select("reading", start=start + shift, end=end + shift))
    reader_label = readings.unique("reader").sort("reader")["label"].to_numpy()
    task, reader = readings["task"].to_numpy(), readings["reader"].to_numpy()
    return Work(words, labels, reader_label, task, reader, *(column.to_numpy() for column in spans))


def _merge(spans: pl.DataFrame) -> pl.DataFrame:
    """Join each reading's overlapping spans, so that nobody votes twice for a character."""
    reach = pl.col("end").cum_max().shift().over("reading")
    return (
        spans.sort("reading", "start", "end")
        .group_by((pl.col("start") >= reach).fill_null(True).cum_sum().alias("run"), maintain_order=True)
        .agg(pl.col("reading").first(), pl.col("start").first(), pl.col("end").max())
        .drop("run")
    )
