-- The length and the head word of each distinct span in parsed documents (Hanawa et al., section
-- 4.3). In Japanese the head is the last word, as in the paper. Elsewhere it is the word that
-- depends on a word outside the span, or the sentence's root.
-- @votes How many workers of this source marked the span.
-- @words How many tokens the span touches.
-- @chunks How many bunsetsu it touches; in other languages, its content words other than a noun's premodifiers.
-- @head_pos The universal part of speech of its head word.
create or replace view span_profiles as
with marked as (
    select
        corpus, document_id, source, label, start_char, end_char, fragments,
        list_unique(list(worker)) as votes,
        hash(document_id, source, label, start_char, end_char, fragments) as span
    from accepted_spans
    group by all
),
in_sentences as (
    select marked.corpus, span, sentence_id, marked.start_char, marked.end_char, fragments
    from (select *, unnest(text_blocks(start_char, end_char)) as block from marked) as marked
    join (select * exclude (text), unnest(text_blocks(start_char, end_char)) as block from sentences) as sentences
        using (document_id, block)
    where first_shared_block(block, marked.start_char, marked.end_char, sentences.start_char, sentences.end_char)
),
words as (
    select
        corpus, span, pos, dep,
        (sentence_id << 20) + position as place,
        (sentence_id << 20) + chunk as bunsetsu,
        if(pos = 'PUNCT', null, coalesce((sentence_id << 20) + head, -1)) as head_place
    from in_sentences
    join syntax using (sentence_id)
    where syntax.start_char < in_sentences.end_char
        and in_sentences.start_char < syntax.end_char
        and (fragments is null or list_bool_or(list_transform(
            fragments, lambda f: syntax.start_char < f.end_char and f.start_char < syntax.end_char
        )))
),
profiles as (
    select
        corpus,
        span,
        count(*) as words,
        coalesce(
            list_unique(list(bunsetsu) filter (bunsetsu is not null)),
            greatest(1, count(*) filter (
                pos in ('NOUN', 'PROPN', 'PRON', 'NUM', 'VERB', 'ADJ', 'ADV')
                and dep not in ('amod', 'compound', 'nummod', 'nmod', 'poss')
            ))
        )::bigint as chunks,
        arg_max(pos, place) as last_pos,
        -- The head's own head lies before the span or after it. Of several such words, take the last.
        if(
            min(head_place) < min(place),
            arg_min(pos, head_place * 4096 - place % 4096),
            arg_max(pos, head_place * 4096 + place % 4096)
        ) as governing_pos
    from words
    group by all
)
select
    corpus, documents.name as document, source, label, start_char, end_char, votes::bigint as votes, words, chunks,
    if(documents.language = 'ja', last_pos, coalesce(governing_pos, last_pos)) as head_pos
from marked
join profiles using (corpus, span)
join documents using (corpus, document_id);
