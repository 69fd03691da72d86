-- Connectives whose class is certain, from which mining starts. Edit it freely: the views follow at once.
create table seeds (
    phrase varchar primary key check (trim(phrase) <> ''), -- The connective, with a space between tokens. Letter case is ignored.
    is_causal boolean not null default true, -- Whether it is always causal, or else never.
    direction varchar check (direction in ('reason', 'result')), -- reason if the cause follows it, result if the effect does; NULL if not causal or not known.
    tag varchar -- The tag that its first word must have in pair_words, or NULL for any.
);

insert into seeds (phrase, direction)
select unnest(['because', 'as a consequence of', 'as a result of', 'in response to']), 'reason'
union all
select unnest([
    'accordingly', 'as a consequence', 'as a result', 'consequently', 'hence', 'in response', 'so that',
    'subsequently', 'thereby', 'therefore', 'thus'
]), 'result';

insert into seeds values ('so', true, 'result', 'IN');

-- The Penn Discourse Treebank's other explicit connectives.
insert into seeds (phrase, is_causal)
select unnest([
    'additionally', 'afterward', 'afterwards', 'also', 'alternatively', 'although', 'as an alternative', 'as if',
    'as long as', 'as soon as', 'as though', 'as well', 'as well as', 'before', 'before and after', 'besides', 'but',
    'by comparison', 'by contrast', 'by then', 'conversely', 'earlier', 'else', 'except', 'for example',
    'for instance', 'further', 'furthermore', 'however', 'if', 'if and when', 'in addition', 'in contrast',
    'in fact', 'in other words', 'in particular', 'in short', 'in sum', 'in the end', 'indeed', 'insofar as',
    'instead', 'later', 'lest', 'likewise', 'meantime', 'meanwhile', 'moreover', 'much as', 'nevertheless', 'next',
    'nonetheless', 'nor', 'on the contrary', 'on the other hand', 'or', 'otherwise', 'overall', 'plus',
    'previously', 'rather', 'regardless', 'separately', 'similarly', 'simultaneously', 'specifically', 'still',
    'thereafter', 'though', 'till', 'unless', 'until', 'when and if', 'whereas', 'while', 'yet'
]), false;

-- Connectives that are causal only sometimes. They are never seeds, but a seed can label them.
create table ambiguous_connectives (
    phrase varchar primary key -- The connective, with a space between tokens. Letter case is ignored.
);

insert into ambiguous_connectives
select unnest([
    'after', 'and', 'as', 'finally', 'for', 'in turn', 'now that', 'once', 'since', 'then', 'ultimately', 'when'
]);

-- The nodes of each sentence's constituency tree, its words included.
create table constituents (
    sentence_id bigint not null, -- The sentence's internal id.
    node integer not null, -- A number for the node, unique in its sentence.
    parent integer, -- The number of the node above it; NULL for the top one.
    label varchar not null, -- Its Penn Treebank label without function tags, or a word's tag.
    start_position integer not null, -- The position of its first token in the sentence.
    end_position integer not null, -- The position after its last token.
    is_word boolean not null, -- Whether it is a single token's tag rather than a phrase.
    is_derived boolean not null -- Whether it was derived from dependencies rather than read from a tree.
);

-- The pairs whose words have been linked.
create table aligned_pairs (
    pair_id bigint not null, -- The pair's internal id.
    aligner varchar not null -- A checksum of the word aligner that linked them.
);

-- Links between the words of a pair. Read them through word_links.
create table pair_links (
    pair_id bigint not null, -- The pair's internal id.
    source_position integer not null, -- The token's place in the source passage, from 0.
    target_position integer not null, -- The token's place in the target passage, from 0.
    probability float not null -- The aligner's confidence; 1 in a run of identical words.
);

-- The pairs whose rows in pair_words and aligned_phrases are complete.
create table mined_pairs (
    pair_id bigint not null -- The pair's internal id.
);

-- The words of each mined pair, with all that the rules need. Nothing here depends on the seeds.
create table pair_words (
    corpus varchar not null, -- The corpus's name.
    pair_id bigint not null, -- The pair's internal id.
    side enum('source', 'target') not null, -- The passage that the word is in.
    position integer not null, -- The word's place in its passage, from 0.
    sentence_id bigint not null, -- The sentence's internal id.
    start_char integer not null, -- Where it starts in the document's text.
    end_char integer not null, -- Where it ends in the document's text, exclusive.
    word varchar not null, -- The word in lower case.
    tag varchar, -- Its fine part of speech; IN for "so" wherever it opens a clause.
    kind enum('content', 'function', 'auxiliary', 'name', 'punctuation') not null, -- What the rules count it as.
    follows_event boolean not null, -- Whether a phrase that starts here has an N, V or S sibling on its left.
    precedes_event boolean not null, -- Whether the word has an N, V or S sibling on its right.
    adverbial_start integer, -- Where the PP or ADVP starts that ends with this word and has such a sibling on its right.
    first_link integer, -- The first position in the other passage that it is linked to.
    last_link integer, -- The last position in the other passage that it is linked to.
    is_shared boolean not null -- Whether it is linked to a word with the same lemma.
);

-- The smallest pairs of phrases that no link leaves, of up to six words each.
create table aligned_phrases (
    corpus varchar not null, -- The corpus's name.
    pair_id bigint not null, -- The pair's internal id.
    source_position integer not null, -- Where the source phrase starts in its passage, in tokens.
    source_length integer not null, -- Its number of tokens.
    target_position integer not null, -- Where the target phrase starts in its passage, in tokens.
    target_length integer not null, -- Its number of tokens.
    source_phrase varchar not null, -- The source phrase in lower case.
    target_phrase varchar not null -- The target phrase in lower case.
);

insert into table_references values
    ('constituents', 'sentence_id', 'sentences', 'sentence_id', null),
    ('aligned_pairs', 'pair_id', 'pairs', 'pair_id', null),
    ('pair_links', 'pair_id', 'aligned_pairs', 'pair_id', null),
    ('mined_pairs', 'pair_id', 'aligned_pairs', 'pair_id', null),
    ('pair_words', 'pair_id', 'mined_pairs', 'pair_id', null),
    ('pair_words', 'sentence_id', 'sentences', 'sentence_id', null),
    ('aligned_phrases', 'pair_id', 'mined_pairs', 'pair_id', null);
