-- An aggregate: the start and end of the words that meet a condition, or NULL if none does.
create or replace macro word_bounds(word, condition) as if(
    bool_or(condition), [min(if(condition, word.start_char, null)), max(if(condition, word.end_char, null))], null
);
