-- The models that this store has trained or used.
create table models (
    model varchar not null, -- The model's name, unique in the store.
    task varchar not null, -- What it does: connectives or tagger.
    kind varchar not null, -- Its architecture, such as svm or encoder.
    trained_on varchar, -- The corpus or data that it learned from.
    settings json, -- Its training settings.
    seed integer, -- Its random seed.
    digest varchar, -- A checksum of its weights, which changes when it is trained again.
    created_at timestamp not null default current_localtimestamp() -- When it was added.
);

-- Weights that do not fit rows: ONNX graphs, safetensors and tokenizers.
create table model_files (
    model varchar not null, -- The model's name.
    file varchar not null, -- The file's name.
    content blob not null -- The file's bytes.
);

-- Scores of models on labelled corpora.
create table evaluations (
    model varchar not null, -- The model's name.
    corpus varchar not null, -- The corpus's name.
    label varchar not null, -- The class or span label that was scored.
    measure varchar not null, -- What was counted: connective, or exact, partial or character for spans.
    items bigint, -- How many reference items there were.
    "precision" double, -- The share of predictions that are right.
    recall double, -- The share of reference items that were found.
    f1 double, -- The harmonic mean of precision and recall.
    accuracy double, -- The share of connectives rightly called causal or not.
    direction_accuracy double, -- The share of the causal connectives found whose direction is right.
    evaluated_at timestamp not null default current_localtimestamp() -- When it was scored.
);

-- The documents that detection has finished. A document holds the results of one model at a time.
create table detections (
    document_id bigint not null, -- The document's internal id.
    model varchar not null, -- The model's name.
    digest varchar not null -- A checksum of the weights and settings that were used.
);

-- Phrases that detection considered, causal or not.
create table candidates (
    sentence_id bigint not null, -- The sentence's internal id.
    model varchar not null, -- The model's name.
    start_char integer not null, -- Where the phrase starts in the document's text.
    end_char integer not null, -- Where the phrase ends, exclusive.
    phrase varchar not null, -- The phrase, in lower case.
    probability double not null -- The probability that it is causal here.
);

-- Connectives that a model found to be causal.
create table relations (
    relation_id bigint not null, -- The relation's internal id.
    sentence_id bigint not null, -- The internal id of the sentence that holds the connective.
    model varchar not null, -- The model's name.
    start_char integer not null, -- Where the connective starts in the document's text.
    end_char integer not null, -- Where the connective ends, exclusive.
    direction varchar not null, -- reason if the cause follows the connective, result if the effect does.
    probability double not null -- The probability that the connective is causal here.
);

-- The causes and effects of each relation. Each coordinated cause or effect has its own row.
create table arguments (
    relation_id bigint not null, -- The relation's internal id.
    model varchar not null, -- The model that marked the span, or parse for the parse rules.
    role varchar not null, -- cause or effect.
    start_char integer not null, -- Where the span starts in the document's text.
    end_char integer not null, -- Where the span ends, exclusive.
    text varchar not null -- The span's text.
);

insert into table_references values
    ('model_files', 'model', 'models', 'model', null),
    ('evaluations', 'model', 'models', 'model', null),
    ('evaluations', 'corpus', 'corpora', 'corpus', null),
    ('detections', 'document_id', 'documents', 'document_id', null),
    ('detections', 'model', 'models', 'model', null),
    ('candidates', 'sentence_id', 'sentences', 'sentence_id', null),
    ('candidates', 'model', 'models', 'model', null),
    ('relations', 'sentence_id', 'sentences', 'sentence_id', null),
    ('relations', 'model', 'models', 'model', null),
    ('arguments', 'relation_id', 'relations', 'relation_id', null);
