-- How many workers marked each span with the same label and offsets.
-- @votes How many different workers marked it.
create or replace view span_votes as
select corpus, document_id, label, start_char, end_char, fragments, count(*) as votes
from crowd_spans
group by all;
