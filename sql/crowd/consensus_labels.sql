-- The answers that `crowd aggregate` inferred. A corpus whose judgments have changed since then
-- has no rows here; consensus_status says so.
create or replace view consensus_labels as
select corpus, item, label, confidence, method
from judgments
join consensus_status using (corpus)
where source = 'consensus' and kind = 'labels' and is_current;
