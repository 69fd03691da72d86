-- The pairs of articles that sentence alignment has finished, with what it found before deduplication.
create table article_alignments (
    corpus varchar not null, -- The corpus that holds the pairs.
    source_document_id bigint not null, -- The source article.
    target_document_id bigint not null, -- The target article, which has the same title.
    method varchar not null, -- The alignment method.
    settings varchar not null, -- Its thresholds and penalty, as JSON.
    passages struct(source_start integer, source_end integer, target_start integer, target_end integer, score double)[] not null -- The paraphrases, by their offsets in each article.
);

insert into table_references values
    ('article_alignments', 'corpus', 'corpora', 'corpus', null),
    ('article_alignments', 'source_document_id', 'documents', 'document_id', null),
    ('article_alignments', 'target_document_id', 'documents', 'document_id', null);
