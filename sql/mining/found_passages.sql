-- Every paraphrase that sentence alignment found for a corpus. Those that are no duplicates are its pairs.
-- @source_start Where the source passage starts in its document.
-- @source_end Where the source passage ends, exclusive.
-- @target_start Where the target passage starts in its document.
-- @target_end Where the target passage ends, exclusive.
-- @score The aligner's similarity.
-- @place Its place in the order of titles and offsets, from 1.
-- @is_duplicate Whether an earlier or an ingested pair has the same words on both sides.
create or replace macro found_passages(corpus_name) as table
with found as (
    select source_document_id, target_document_id, method, unnest(passages, recursive := true)
    from article_alignments
    where corpus = corpus_name
),
keyed as (
    select
        found.*,
        coalesce(source.title, source.name) as title,
        row_number() over (
            order by coalesce(source.title, source.name), source.corpus, source.name, target.corpus, target.name,
                target_start, source_start
        ) as place,
        passage_key(source.text[source_start + 1 : source_end]) as source_key,
        passage_key(target.text[target_start + 1 : target_end]) as target_key
    from found
    join documents as source on source.document_id = found.source_document_id
    join documents as target on target.document_id = found.target_document_id
),
given as (
    select distinct passage_key(source_text) as source_key, passage_key(target_text) as target_key
    from aligned_passages
    where corpus = corpus_name and method = 'given'
)
select
    keyed.* exclude (source_key, target_key),
    given.source_key is not null or place > min(place) over (partition by keyed.source_key, keyed.target_key)
        as is_duplicate
from keyed
left join given on given.source_key = keyed.source_key and given.target_key = keyed.target_key;
