drop table cached_edges;
delete from table_references where child_table = 'cached_edges';
delete from edge_caches;

-- A cache of each corpus's statements. It is read only while its fingerprint matches; read causal_statements instead.
create table cached_statements (
    corpus varchar not null, -- The corpus's name.
    document_id bigint not null, -- The document's internal id.
    source varchar not null, -- model, crowd or expert.
    cause varchar not null, -- The normalised cause.
    effect varchar not null, -- The normalised effect.
    polarity varchar not null, -- promotes or suppresses.
    start_char integer not null, -- Where the connective or the marked span starts in the document's text.
    hedged boolean not null, -- Whether the sentence gives it as possible or supposed.
    probability double -- The model's probability that the connective is causal.
);

insert into table_references values ('cached_statements', 'document_id', 'documents', 'document_id', null);
