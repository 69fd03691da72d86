-- How many spans and characters each worker marked, from a named table of span_pieces.
create or replace macro piece_units(pieces) as table
select
    corpus, document_id, label, source, worker, task, reading,
    count(*) filter (is_first) as spans,
    sum(greatest(end_char - greatest(start_char, reach), 0))::bigint as characters
from query_table(pieces)
group by all;
