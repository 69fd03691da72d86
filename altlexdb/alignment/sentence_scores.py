"""Score passages against true links, and search for the thresholds that score best."""

import duckdb
import polars as pl

from altlexdb.store.rows import registered

LEAST_THRESHOLD = -0.2

# A passage touches a unit when they overlap by more than half of the shorter.
_TOUCHED = """
create temp macro touches(a, b, c, d) as 2 * (least(b, d) - greatest(a, c)) > least(b - a, d - c);
create temp table touched as
select
    method, penalty, passages.title, source.unit as source_unit, target.unit as target_unit, max(score) as score,
    (passages.title, source.unit, target.unit) in (select (title, source_unit, target_unit) from links) as is_true
from passages
join units as source on source.title = passages.title and source.side = 'source'
    and touches(source_start, source_end, source.start_char, source.end_char)
join units as target on target.title = passages.title and target.side = 'target'
    and touches(target_start, target_end, target.start_char, target.end_char)
group by method, penalty, passages.title, source.unit, target.unit
"""

_SCORES = """
select
    method,
    avg(is_true::int) as precision,
    count(*) filter (is_true) / (select nullif(count(*), 0) from links) as recall,
    2 * count(*) filter (is_true) / (count(*) + (select count(*) from links)) as f1
from touched
group by method
"""

_GRID_SEARCH = f"""
with grid as (select step / 50 as threshold from range({round(LEAST_THRESHOLD * 50)}, 51) as steps(step)),
single as (
    select method, threshold, penalty, null as doc2vec_threshold, count(*) as found, count_if(is_true) as correct
    from touched join grid on score >= threshold
    group by all
),
both_scores as (
    select
        penalties.penalty,
        is_true,
        max(score) filter (method = 'penalised-wiknet') as wiknet,
        max(score) filter (method = 'doc2vec') as doc2vec
    from (select distinct penalty from touched where penalty is not null) as penalties
    join touched on touched.penalty = penalties.penalty or method = 'doc2vec'
    group by penalties.penalty, title, source_unit, target_unit, is_true
),
either as (
    select 'combined', first.threshold, penalty, second.threshold, count(*), count_if(is_true)
    from both_scores, grid as first, grid as second
    where wiknet >= first.threshold or doc2vec >= second.threshold
    group by all
),
best as (
    select * exclude (found, correct), 2 * correct / (found + (select count(*) from links)) as max_f1
    from (from single union all from either)
    qualify rank() over (partition by method order by max_f1 desc, penalty) = 1
),
-- Of the thresholds that tie, those in the middle are the safest on new articles.
centred as (
    select *, abs(threshold - avg(threshold) over ties)
        + coalesce(abs(doc2vec_threshold - avg(doc2vec_threshold) over ties), 0) as distance
    from best
    window ties as (partition by method)
)
select distinct on (method) * exclude (distance)
from centred
order by method, round(distance, 6), threshold, doc2vec_threshold
"""


def score_passages(passages: pl.DataFrame, links: pl.DataFrame, units: pl.DataFrame) -> pl.DataFrame:
    """Each method's precision, recall and F1 over pairs of units. `passages` is shaped like `aligned_passages`."""
    return _query(_SCORES, passages.with_columns(penalty=0), links, units)


def best_settings(passages: pl.DataFrame, links: pl.DataFrame, units: pl.DataFrame) -> pl.DataFrame:
    """Each method's best thresholds and `penalty`, given its passages down to the least threshold."""
    return _query(_GRID_SEARCH, passages, links, units)


def _query(query: str, passages: pl.DataFrame, links: pl.DataFrame, units: pl.DataFrame) -> pl.DataFrame:
    with duckdb.connect() as con, registered(con, passages=passages, links=links, units=units):
        con.execute("set enable_progress_bar = false")
        con.execute(_TOUCHED)
        return con.sql(query).pl()
