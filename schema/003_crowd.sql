-- A worker read a document for a label, whether or not they marked anything.
create table assignments (
    document_id bigint not null, -- The document that was read.
    source varchar not null, -- crowd, expert, model or consensus.
    worker varchar not null, -- The person, the model or the aggregation method.
    label varchar, -- The label asked for. NULL means every label of the corpus.
    accepted boolean not null default true -- False when the work failed its quality check. It is kept, but stays out of the analyses.
);

-- Labelled stretches of text from every source, failed work and outdated consensus included.
create table spans (
    document_id bigint not null, -- The document that the offsets count into.
    source varchar not null, -- crowd, expert, model or consensus.
    worker varchar not null, -- The person, the model or the aggregation method.
    label varchar not null, -- What the span was marked as.
    start_char integer not null, -- Offset of the first character.
    end_char integer not null, -- Offset just past the last character.
    fragments struct(start_char integer, end_char integer)[], -- The pieces of a discontinuous span. NULL when the span is one piece.
    local_id varchar, -- The name that span_links refer to, such as T1 in brat.
    confidence double, -- The probability that a model or an aggregation method gives the span.
    check (0 <= start_char and start_char < end_char)
);

-- What an author says about their own spans: relations, events, attributes and notes, as in brat.
create table span_links (
    document_id bigint not null, -- The annotated document.
    source varchar not null, -- crowd, expert, model or consensus.
    worker varchar not null, -- The author, as in spans.
    local_id varchar not null, -- Its name among this author's annotations of the document, such as R1 or E2.
    kind varchar not null, -- relation, equivalence, event, attribute, normalization or note.
    type varchar not null, -- The type of relation or event, or the name of the attribute.
    target varchar, -- The local_id of an event's trigger, or of what an attribute, normalization or note describes.
    arguments struct(role varchar, target varchar)[], -- The role and local_id of each argument of a relation, equivalence or event.
    value varchar, -- An attribute's value or a normalization's reference.
    text varchar -- The words of a note or normalization.
);

-- One answer per item and worker to a multiple-choice question.
create table judgments (
    corpus varchar not null, -- The corpus that the item belongs to. It needs no documents.
    item varchar not null, -- The name of what was judged.
    source varchar not null, -- crowd, expert, model or consensus.
    worker varchar not null, -- The person, the model or the aggregation method.
    label varchar not null, -- The answer.
    accepted boolean not null default true, -- False when the work failed its quality check. It is kept, but stays out of the analyses.
    confidence double -- The probability that a model or an aggregation method gives the answer.
);

-- The latest aggregation of each corpus, and what it saw.
create table consensus_runs (
    corpus varchar not null, -- The corpus that was aggregated.
    kind varchar not null, -- spans, or labels for judgments.
    method varchar not null, -- The aggregation method, which is also the worker of its rows.
    fingerprint varchar not null, -- A digest of the crowd's accepted work at the time.
    inferred bigint not null -- How many spans or labels it wrote.
);

insert into table_references values
    ('assignments', 'document_id', 'documents', 'document_id', 'source in (''crowd'', ''expert'')'),
    ('spans', 'document_id', 'documents', 'document_id', 'source in (''crowd'', ''expert'')'),
    ('span_links', 'document_id', 'documents', 'document_id', 'source in (''crowd'', ''expert'')'),
    ('judgments', 'corpus', 'corpora', 'corpus', 'source in (''crowd'', ''expert'')'),
    ('consensus_runs', 'corpus', 'corpora', 'corpus', null);
