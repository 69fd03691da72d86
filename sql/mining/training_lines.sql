-- The lines of Hidey and McKeown's training layout for a named table of distant_labels rows: the label,
-- then the tokens before, in and after the connective, for the source and then for the target.
create or replace macro training_lines(label_table) as table
with passages as (
    select pair_id, side, list(regexp_replace(tokens.text, '\s', '_', 'g') order by pair_words.position) as words
    from pair_words
    join tokens using (sentence_id, start_char)
    where pair_id in (select pair_id from query_table(label_table))
    group by pair_id, side
),

cut as (
    select
        labels.*,
        [
            source.words[: source_position],
            source.words[source_position + 1 : source_position + source_length],
            source.words[source_position + source_length + 1 :],
            target.words[: target_position],
            target.words[target_position + 1 : target_position + target_length],
            target.words[target_position + target_length + 1 :]
        ] as parts
    from query_table(label_table) as labels
    join passages as source on source.pair_id = labels.pair_id and source.side = 'source'
    join passages as target on target.pair_id = labels.pair_id and target.side = 'target'
)

select
    corpus,
    pair_number,
    source_position,
    target_position,
    is_causal::integer || chr(9) || array_to_string(
        list_transform(parts, lambda part: coalesce(array_to_string(part, ' '), '')), chr(9)
    ) as line
from cut;
