-- Phrases that wrap another, X, and reverse or keep its polarity (Hanawa et al., section 4.5). Edit them
-- freely. The first word of a pattern that ends in X also matches in its inflected forms, and gives its
-- sign to any connective that holds it.
create table polarity_rules (
    pattern varchar not null check (regexp_full_match(pattern, 'X[^X]+|[^X]+X')), -- Such as "decrease in X" or "X loss".
    flips boolean not null default true -- True if more of the phrase means less of X; false if it means more.
);

insert into polarity_rules (pattern)
select unnest(string_split(
    'abolish alleviate ameliorate antagonize attenuate avert avoid ban block blunt combat constrain counteract '
    || 'cure curb curtail cut dampen decrease delay deplete destroy deter diminish disable discourage disrupt '
    || 'downregulate down-regulate ease eliminate eradicate halt hamper hinder impair impede inactivate inhibit kill '
    || 'lessen limit lower minimise minimize mitigate neutralise neutralize obstruct preclude prevent prohibit protect '
    || 'reduce relieve remove repress restrain restrict retard shorten shrink slow stifle stop suppress thwart treat '
    || 'abrogate compromise cripple damage degrade depress devastate erode forestall harm jeopardise '
    || 'jeopardize offset ruin '
    || 'undermine weaken low less fewer insufficient inadequate', ' '
)) || ' X';

insert into polarity_rules (pattern)
select unnest([
    'absence of X', 'decline in X', 'decline of X', 'decrease in X', 'decrease of X', 'deficiency in X',
    'deficiency of X', 'depletion of X', 'destruction of X', 'drop in X', 'elimination of X', 'fall in X',
    'guard against X', 'impairment of X', 'inability to X', 'inhibition of X', 'lack of X', 'loss of X',
    'prevention of X', 'protect against X', 'protect from X', 'protection against X', 'protection from X',
    'reduction in X', 'reduction of X', 'removal of X', 'shortage of X', 'suppression of X', 'treatment of X',
    'anti-X', 'X decline', 'X decrease', 'X deficiency', 'X deficit', 'X depletion', 'X deprivation', 'X impairment',
    'X inhibition', 'X loss', 'X prevention', 'X reduction', 'X shortage', 'X shortages', 'X suppression',
    'X to decline', 'X to decrease', 'X to drop', 'X to fall', 'X to shrink',
    'X障害', 'Xの低下', 'X異常', 'X減少', 'Xを阻害', 'Xの治療', 'Xが障害される', '抗X', 'Xを防ぐ', 'Xの制御', 'X被害', 'Xを拒否'
]);

insert into polarity_rules
select unnest([
    'chance of X', 'elevated X', 'greater X', 'higher X', 'incidence of X', 'increase in X', 'increase of X',
    'increase X', 'likelihood of X', 'more X', 'rise in X', 'risk for X', 'risk of X', 'X to increase', 'X to rise'
]), false;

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

-- What each corpus's cached statements were computed from.
create table edge_caches (
    corpus varchar not null, -- The corpus's name.
    fingerprint varchar not null -- A digest of its relations, its spans, the polarity rules and the views.
);

insert into table_references values
    ('cached_statements', 'document_id', 'documents', 'document_id', null),
    ('edge_caches', 'corpus', 'corpora', 'corpus', null);
