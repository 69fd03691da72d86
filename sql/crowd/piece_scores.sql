-- The work behind span_scores, on two named tables of span_pieces. A comparison of a table
-- with itself calls this directly, and so cuts its pieces once. `by_pair` keeps each pair of
-- workers apart, in one row.
-- @measure What a unit is: a span with the same offsets (exact), an overlapping span (partial) or a character.
-- @marked_units The worker's units, once for each other worker.
-- @marked_hits How many of those the other worker matched.
-- @reference_units The other workers' units.
-- @reference_hits How many of those this worker matched.
-- @others How many other workers this one is compared with.
-- @matched The matched units of both sides.
-- @units All units of both sides.
create or replace macro piece_scores(marked, reference, by_pair := false) as table
with compared as (
    select
        ours.*,
        if(by_pair, theirs.worker, '') as other_worker,
        sum(theirs.spans)::bigint as reference_spans,
        sum(theirs.characters)::bigint as reference_characters,
        count(*) as others
    from piece_units(marked) as ours
    join piece_units(reference) as theirs using (corpus, task)
    where if(by_pair, ours.worker < theirs.worker, ours.reading <> theirs.reading)
    group by all
),
counted as (
    select compared.*, coalesce(columns('^same_|_overlapping$'), 0)::bigint
    from compared
    left join piece_hits(marked, reference, by_pair) using (corpus, reading, other_worker)
),
measured as (
    select
        corpus, document_id, label, source, worker, other_worker, others,
        unnest(['exact', 'partial', 'character']) as measure,
        others * unnest([spans, spans, characters]) as marked_units,
        unnest([same_spans, marked_overlapping, same_characters]) as marked_hits,
        unnest([reference_spans, reference_spans, reference_characters]) as reference_units,
        unnest([same_spans, reference_overlapping, same_characters]) as reference_hits
    from counted
)
select *, marked_hits + reference_hits as matched, marked_units + reference_units as units
from measured;
