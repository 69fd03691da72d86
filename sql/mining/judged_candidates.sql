-- The candidate spans for a named table shaped like seeds, with the verdict of each rule.
create or replace macro judged_candidates(seed_table) as table
with tried as (from candidate_spans(seed_table))

from phrase_rules('tried');
