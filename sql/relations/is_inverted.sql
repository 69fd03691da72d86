-- Whether a word at the connective reverses its sign, as in "is inversely associated with", "has a protective
-- effect on" and "drives down". The argument is as in relation_contexts.
create or replace macro is_inverted(before) as regexp_matches(
    before,
    '\b(negative(ly)?|inverse(ly)?|adverse(ly)?|protective|inhibitory|detrimental|harmful)( \||\b[^|]*$)'
    || '|\|.* down\b|\|.*\b(ward|stav|fend)\w* off\b'
);
