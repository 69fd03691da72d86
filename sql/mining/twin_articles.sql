-- The documents of two corpora that share a title. As in MediaWiki, underscores count as spaces and
-- the first letter's case is ignored. A document with no title goes by its name.
-- @title The source document's title.
-- @source_document_id The document of the first corpus.
-- @target_document_id The document of the second corpus.
create or replace macro twin_articles(source_corpus, target_corpus) as table
with titled as (
    select
        corpus,
        document_id,
        coalesce(title, name) as title,
        trim(regexp_replace(coalesce(title, name), '[\s_]+', ' ', 'g')) as spaced
    from documents
    where corpus in (source_corpus, target_corpus)
),
keyed as (
    select corpus, document_id, title, upper(spaced[1]) || spaced[2:] as title_key
    from titled
)
select source.title, source.document_id as source_document_id, target.document_id as target_document_id
from keyed as source
join keyed as target using (title_key)
where source.corpus = source_corpus and target.corpus = target_corpus;
