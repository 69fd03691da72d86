-- Every phrase that was tried as a connective, with one column for each rule (Hidey and McKeown, section 4).
-- @phrase The phrase in lower case.
-- @role seed for a seed, perhaps grown by non-content words; counterpart for a phrase aligned to one.
-- @seed The seed that the phrase holds, or is aligned to.
-- @is_short Rule 1: it has fewer than seven words.
-- @has_content Rule 2: it has a common noun, main verb, adjective or adverb, or is a listed connective.
-- @left_sibling Rule 3: a sibling on its left is a noun phrase, verb phrase or sentence.
-- @right_sibling Rule 4: a sibling on its right is a noun phrase, verb phrase or sentence.
-- @no_auxiliary Rule 5: it has no modal or auxiliary verb.
-- @no_name_or_punctuation The authors' further rule: it has no proper noun or punctuation.
-- @accepted Whether every rule holds.
-- @start_position Where it starts in its passage, in tokens from 0.
-- @end_position Where it ends in its passage, exclusive.
-- @side The passage that it is in.
-- @start_char Where it starts in the document's text.
-- @end_char Where it ends in the document's text, exclusive.
-- @sentence_id The sentence's internal id.
create or replace view candidate_rules as
select
    corpus, pair_number, side::varchar as side, phrase, if(holds_seed, 'seed', 'counterpart') as role, seed,
    is_short, has_content, left_sibling, right_sibling, no_auxiliary, no_name_or_punctuation, accepted,
    start_position, end_position, sentence_id, start_char, end_char
from judged_candidates('seeds')
join pairs using (corpus, pair_id);
