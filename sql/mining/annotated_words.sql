-- Rows for pair_words, from named tables shaped like passage_tokens, word_siblings and pair_links.
create or replace macro annotated_words(word_table, sibling_table, link_table) as table
with judged as (
    select
        links.pair_id, source_position, target_position,
        source.lemma = target.lemma or source.word = target.word as is_shared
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

-- Taggers call the "so" that opens a clause IN, CC or RB, so its place in the parse decides. The "so"
-- of "so large that" opens one too, at a distance.
clause_openers as (
    select so.pair_id, so.side, so.position, true as opens_clause
    from query_table(word_table) as so
    join query_table(word_table) as other using (pair_id, side, sentence_id)
    where so.word = 'so'
    group by so.pair_id, so.side, so.position
    having bool_or(so.dep in ('cc', 'mark'))
        or bool_or(other.position = so.head and other.position > so.position and other.pos in ('VERB', 'AUX'))
        or if(
            bool_or(other.position = so.position + 1 and (other.pos in ('ADJ', 'ADV', 'VERB') or other.word in ('on', 'forth'))),
            bool_or(other.position > so.position + 1 and other.word = 'that' and (other.dep = 'mark' or other.tag = 'IN')),
            bool_or(other.position = so.position - 1 and other.word in (',', ';', 'and'))
        )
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
    -- The sentence before is the left sibling of a sentence's first word. Punctuation and "and" hide no sibling.
    siblings.follows_event
        or (sentence_position = 0 and position > 0)
        or lag(siblings.follows_event and is_joint, 1, false) over passage
        or (lag(siblings.follows_event and is_joint, 2, false) over passage and lag(is_joint, 1, false) over passage)
        as follows_event,
    precedes_event
        or lead(precedes_event and tag is not distinct from '``', 1, false) over passage
        or opens_clause is not null as precedes_event,
    position + 1 - adverbial_length as adverbial_start,
    first_link,
    last_link,
    coalesce(is_shared, false) as is_shared
from (select *, coalesce(pos in ('PUNCT', 'CCONJ'), false) as is_joint from query_table(word_table)) as words
left join links using (pair_id, side, position)
left join clause_openers using (pair_id, side, position)
join (select * rename (position as sentence_position) from query_table(sibling_table)) as siblings
    using (sentence_id, sentence_position)
window passage as (partition by pair_id, side order by position);
