-- Whether each corpus's consensus still follows from the crowd's work. One that does not is left
-- out of every view until `crowd aggregate` runs again.
-- @is_current False once the crowd's work has changed, or some of the consensus was deleted.
create or replace view consensus_status as
with present as (
    select corpus, 'spans' as kind, count(*) as inferred
    from spans
    join documents using (document_id)
    where source = 'consensus'
    group by all
    union all
    select corpus, 'labels', count(*)
    from judgments
    where source = 'consensus'
    group by all
)
select
    corpus,
    kind,
    method,
    runs.fingerprint is not distinct from work.fingerprint
        and runs.inferred = coalesce(present.inferred, 0) as is_current
from consensus_runs as runs
left join crowd_fingerprints as work using (corpus, kind)
left join present using (corpus, kind);
