-- Each seed with the phrase that is aligned to it, where both pass the rules. Both take the seed's class.
-- @is_causal Whether the seed is causal.
-- @seed The seed that gave the label.
-- @seed_side The passage that holds the seed: source, target or both.
-- @source_phrase The connective in the source passage, in lower case.
-- @source_direction reason if the cause follows the source connective, result if the effect does.
-- @source_position Where it starts in the source passage, in tokens from 0.
-- @source_length Its number of tokens.
-- @source_sentence_id The internal id of its sentence.
-- @source_start_char Where it starts in the source document's text.
-- @source_end_char Where it ends in the source document's text, exclusive.
-- @target_phrase The connective in the target passage, in lower case.
-- @target_direction reason if the cause follows the target connective, result if the effect does.
-- @target_position Where it starts in the target passage, in tokens from 0.
-- @target_length Its number of tokens.
-- @target_sentence_id The internal id of its sentence.
-- @target_start_char Where it starts in the target document's text.
-- @target_end_char Where it ends in the target document's text, exclusive.
create or replace view distant_labels as
from seeded_labels('seeds');
