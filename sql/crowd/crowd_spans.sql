-- The crowd's accepted spans, each once for each worker who marked it.
create or replace view crowd_spans as
select distinct corpus, document_id, worker, label, start_char, end_char, fragments
from accepted_spans
where source = 'crowd';
