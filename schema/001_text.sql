-- What this file is. One row.
create table altlexdb_store (
    format_version integer not null, -- The number of the last schema file that was applied.
    sql_digest varchar not null, -- A checksum of the installed views and macros.
    views varchar[] not null -- The views and macros that altlexdb installed and may replace.
);

insert into altlexdb_store values (0, '', []);

-- The next free value of each id column. Ids are internal and never reused.
create table id_counters (
    id_column varchar not null, -- The name of the id column.
    next_id bigint not null -- The next free id.
);

-- Which columns refer to which. It stands in for foreign keys, which would slow bulk loads, and
-- drives deletion, the check command and whole-corpus export.
create table table_references (
    child_table varchar not null, -- The table that refers.
    child_column varchar not null, -- Its referring column.
    parent_table varchar not null, -- The table that is referred to.
    parent_column varchar not null, -- Its identifying column.
    human_rows varchar -- A condition that picks the child rows that hold people's work, which is never deleted silently.
);

-- Named sets of documents.
create table corpora (
    corpus varchar not null -- The corpus's name.
);

-- Texts, stored as read. Every offset in the store counts code points into a document's text.
create table documents (
    document_id bigint not null, -- The document's internal id.
    corpus varchar not null, -- The corpus's name.
    name varchar not null, -- The document's name, unique in its corpus.
    title varchar, -- The document's title.
    text varchar not null, -- The text, as read.
    language varchar not null default 'en', -- The language's code, such as en or ja.
    tokenized boolean not null default false, -- Whether the text is already split into tokens by spaces.
    parser varchar, -- What parsed the document; NULL until it is parsed.
    scheme varchar, -- The dependency scheme: spacy, or ud for Universal Dependencies.
    origin varchar, -- A hash of the file's location, when the name was made from the file's name.
    origin_row bigint -- The row's number in that file, when the name was made from it.
);

-- The sentences of parsed documents.
create table sentences (
    sentence_id bigint not null, -- The sentence's internal id; consecutive within a document.
    document_id bigint not null, -- The document's internal id.
    position integer not null, -- The sentence's place in its document, from 0.
    start_char integer not null, -- Where it starts in the document's text, in code points from 0.
    end_char integer not null, -- Where it ends in the document's text, exclusive.
    text varchar not null -- The sentence's text.
);

-- The words and punctuation of each sentence. White space makes no tokens.
create table tokens (
    sentence_id bigint not null, -- The sentence's internal id.
    position integer not null, -- The token's place in its sentence, from 0.
    start_char integer not null, -- Where it starts in the document's text, in code points from 0.
    end_char integer not null, -- Where it ends in the document's text, exclusive.
    text varchar not null, -- The token's text.
    lemma varchar, -- Its dictionary form.
    pos varchar, -- Its universal part of speech, such as NOUN.
    tag varchar, -- Its fine part of speech, such as NNS.
    head integer, -- The position of its head in the sentence; NULL for the root.
    dep varchar, -- Its relation to its head, in the document's scheme.
    entity varchar, -- The type of the named entity that it is part of, if any.
    morph varchar, -- Its morphological features, such as Number=Plur.
    chunk integer -- The number of its bunsetsu in the sentence, from 0; Japanese only.
);

-- Constituency trees that came with the input.
create table trees (
    sentence_id bigint not null, -- The sentence's internal id.
    tree varchar not null -- The tree in Penn Treebank brackets, with one leaf for each token.
);

-- Pairs of passages that paraphrase each other. A pair may lie in other corpora's documents.
create table pairs (
    pair_id bigint not null, -- The pair's internal id.
    corpus varchar not null, -- The corpus's name.
    pair_number bigint not null, -- The pair's place in its corpus, from 1, in file order.
    title varchar, -- The title that the two articles share.
    source_document_id bigint not null, -- The document that holds the source passage.
    source_start integer not null, -- Where the source passage starts in its document.
    source_end integer not null, -- Where the source passage ends, exclusive.
    target_document_id bigint not null, -- The document that holds the target passage.
    target_start integer not null, -- Where the target passage starts in its document.
    target_end integer not null, -- Where the target passage ends, exclusive.
    score double, -- The aligner's similarity; NULL for a pair that was given.
    method varchar not null -- The alignment method, or given.
);

-- Connectives whose class is known, to train and evaluate on.
create table connective_labels (
    document_id bigint not null, -- The document's internal id.
    start_char integer not null, -- Where the connective starts in the document's text.
    end_char integer not null, -- Where the connective ends, exclusive.
    is_causal boolean not null, -- Whether the connective is causal here.
    direction varchar -- reason if the cause follows it, result if the effect does; NULL if unknown or not causal.
);

insert into table_references values
    ('documents', 'corpus', 'corpora', 'corpus', null),
    ('sentences', 'document_id', 'documents', 'document_id', null),
    ('tokens', 'sentence_id', 'sentences', 'sentence_id', null),
    ('trees', 'sentence_id', 'sentences', 'sentence_id', null),
    ('pairs', 'corpus', 'corpora', 'corpus', null),
    ('pairs', 'source_document_id', 'documents', 'document_id', null),
    ('pairs', 'target_document_id', 'documents', 'document_id', null),
    ('connective_labels', 'document_id', 'documents', 'document_id', 'true');
