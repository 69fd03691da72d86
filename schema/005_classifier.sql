-- Word counts from FrameNet's annotated running text. Filled when a linear model is first used.
create table framenet_counts (
    lemma varchar not null, -- The word's dictionary form, in lower case.
    word_class varchar not null, -- noun, verb, adjective or adverb.
    occurrences integer not null, -- How often the word occurs.
    causal integer not null, -- How often it lies in a causal frame or frame element.
    anticausal integer not null -- How often it lies in an anti-causal one.
);

-- WordNet's top-level category for each word. Filled when a linear model is first used.
create table wordnet_categories (
    lemma varchar not null, -- The word's dictionary form, in lower case.
    word_class varchar not null, -- noun, verb, adjective or adverb.
    category varchar not null -- The category of its commonest sense, such as verb.change.
);

-- VerbNet's top-level classes for each verb. Filled when a linear model is first used.
create table verbnet_classes (
    lemma varchar not null, -- The verb's dictionary form, in lower case.
    verb_class varchar not null -- One of its classes, such as force-59.
);

-- The weights of linear models. A feature without a row has no weight.
create table model_weights (
    model varchar not null, -- The model's name.
    feature_group varchar not null, -- bias, conn, kld, framenet, wordnet, verbnet or inter.
    feature varchar not null, -- The feature's name.
    weight double not null -- What one unit of the feature adds to the log-odds that a connective is causal.
);

-- What a linear model's training data says about each phrase.
create table model_phrases (
    model varchar not null, -- The model's name.
    phrase varchar not null, -- The phrase, in lower case.
    causal_examples bigint not null, -- How often it was labelled causal.
    kld_causal double, -- Its signed KL divergence for the causal class.
    kld_noncausal double, -- Its signed KL divergence for the non-causal class.
    direction varchar -- Its commonest direction, or else its seed's; NULL if neither is known.
);

-- The sentences that a model learned from, so that evaluation can tell when it meets one again.
create table model_sentences (
    model varchar not null, -- The model's name.
    sentence_key ubigint not null -- A checksum of the sentence's letters and digits.
);

-- What each evaluated model made of each labelled connective.
create table label_predictions (
    model varchar not null, -- The model's name.
    sentence_id bigint not null, -- The sentence's internal id.
    start_char integer not null, -- Where the connective starts in the document's text.
    end_char integer not null, -- Where the connective ends, exclusive.
    is_causal boolean not null, -- Whether its label says that it is causal.
    direction varchar, -- The direction that its label gives, if any.
    probability double not null, -- The model's probability that it is causal.
    predicted_direction varchar not null -- The direction that the model gives it if it is causal.
);

-- The rounds of bootstrapping behind a model. Round 0 is the training corpus alone.
create table bootstrap_rounds (
    model varchar not null, -- The model's name.
    round integer not null, -- The round's number.
    seeds integer not null, -- How many discovered connectives served as seeds.
    proposed integer not null, -- How many new phrase pairs those seeds reached.
    added integer not null, -- How many of them the classifier labelled alike on both sides.
    dev_f1 double, -- The F1 on the development corpus after adding them.
    kept boolean not null -- Whether the model learned from this round.
);

-- The examples that each round added, two for each pair. Read them through bootstrap_additions.
create table bootstrap_examples (
    model varchar not null, -- The model's name.
    round integer not null, -- The round's number.
    pair_number bigint not null, -- The pair's place in its corpus, from 1.
    side varchar not null, -- source or target.
    sentence_id bigint not null, -- The sentence's internal id.
    start_char integer not null, -- Where the connective starts in the document's text.
    end_char integer not null, -- Where the connective ends, exclusive.
    phrase varchar not null, -- The connective, in lower case.
    is_causal boolean not null -- The class on which the classifier agreed.
);

insert into table_references values
    ('model_weights', 'model', 'models', 'model', null),
    ('model_phrases', 'model', 'models', 'model', null),
    ('model_sentences', 'model', 'models', 'model', null),
    ('label_predictions', 'model', 'models', 'model', null),
    ('label_predictions', 'sentence_id', 'sentences', 'sentence_id', null),
    ('bootstrap_rounds', 'model', 'models', 'model', null),
    ('bootstrap_examples', 'model', 'models', 'model', null),
    ('bootstrap_examples', 'sentence_id', 'sentences', 'sentence_id', null);
