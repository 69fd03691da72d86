-- Rows for pair_words, from named tables shaped like passage_tokens, word_siblings and pair_links.
create or replace macro annotated_words(word_table, sibling_table, link_table) as table
with judged as (
    select links.pair_id, source_position, target_position, source.lemma = target.lemma or source.word = target.word as is_shared
    from query_table(link_table) as links
    join query_table(word_table) as source
        on source.pair_id = links.pair_id and source.position = source_position and source.side = 'source'
    join query_table(word_table) as target
        on target.pair_id = links.pair_id and target.position = target_position and target.side = 'target'
),

both_ways as (
    select pair_id, 'source' as side, source_position as position, target_position as link, is_shared from judged
    union all
    select pair_id, 'target', target_position, source_position, is_shared from judged
),

links as (
    select pair_id, side, position, min(link) as first_link, max(link) as last_link, bool_or(is_shared) as is_shared
    from both_ways
    group by all
),

-- Taggers call the "so" that opens a clause IN, CC or RB, so its place in the parse decides.
clause_openers as (
    select so.pair_id, so.side, so.position, true as opens_clause
    from query_table(word_table) as so
    join query_table(word_table) as head on head.pair_id = so.pair_id and head.side = so.side and head.position = so.head
    where so.word = 'so' and (so.dep in ('cc', 'mark') or (head.pos in ('VERB', 'AUX') and head.position > so.position))
)

select
    words.corpus, pair_id, side, position, words.sentence_id, start_char, end_char, word,
    if(opens_clause, 'IN', tag) as tag,
    case
        when pos in ('PUNCT', 'SYM') then 'punctuation'
        when pos = 'PROPN' then 'name'
        when pos = 'AUX' or tag = 'MD' then 'auxiliary'
        when pos in ('NOUN', 'VERB', 'ADJ', 'ADV') then 'content'
        -- Adjectives, nouns and participles that taggers take for prepositions.
        when word in ('due', 'following', 'given', 'instead', 'owing', 'prior', 'rather', 'thanks') then 'content'
        else 'function'
    end as kind,
    -- The sentence before is the left sibling of a sentence's first word.
    follows_event or (sentence_position = 0 and position > 0) as follows_event,
    precedes_event,
    position + 1 - adverbial_length as adverbial_start,
    first_link,
    last_link,
    coalesce(is_shared, false) as is_shared
from query_table(word_table) as words
left join links using (pair_id, side, position)
left join clause_openers using (pair_id, side, position)
join (select * rename (position as sentence_position) from query_table(sibling_table)) using (sentence_id, sentence_position);
