-- A digest of all that each corpus's edges depend on, and whether its cached edges still hold.
-- @current_fingerprint The digest.
-- @is_cached Whether cached_statements is current for the corpus.
create or replace view graph_fingerprints as
with facts as (
    select document_id, hash(relation_id, role, arguments.start_char, arguments.end_char) as digest
    from arguments join relations using (relation_id) join sentences using (sentence_id)
    union all
    select document_id, hash(document_id, source, worker, label, start_char, end_char) from spans
    union all
    select document_id, hash(document_id, source, worker, label, accepted) from assignments
),

digests as (
    select corpus, sum(hash(digest, title)) as digest
    from facts join documents using (document_id)
    group by corpus
),

settings as (
    select concat(sum(hash(pattern, flips)), ' ', (select sql_digest from altlexdb_store)) as rules from polarity_rules
)

select
    corpus,
    digest || ' ' || rules as current_fingerprint,
    current_fingerprint is not distinct from edge_caches.fingerprint as is_cached
from digests
cross join settings
left join edge_caches using (corpus);
