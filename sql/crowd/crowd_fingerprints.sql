-- A digest of the crowd's work in each corpus. It uses names and MD5, so it survives an
-- export and a change of DuckDB's version.
-- @kind spans, or labels for judgments.
-- @fingerprint Changes whenever the work does, and not with the order of rows.
create or replace view crowd_fingerprints as
with span_rows as (
    select document_id, worker, label, accepted, null as start_char, null as end_char, null as fragments
    from assignments
    where source = 'crowd'
    union all
    select document_id, worker, label, null, start_char, end_char, fragments
    from spans
    where source = 'crowd'
),
described as (
    select corpus, 'spans' as kind, concat_ws(chr(31), name, worker, label, accepted, start_char, end_char, fragments) as line
    from span_rows
    join documents using (document_id)
    union all
    select corpus, 'labels', concat_ws(chr(31), item, worker, label)
    from crowd_judgments
)
select corpus, kind, sum(md5_number_lower(line))::varchar as fingerprint
from described
group by all;
