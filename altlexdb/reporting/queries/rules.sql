with verdicts as (
    select
        corpus,
        ['Under seven words', 'A content word', 'Left sibling', 'Right sibling', 'No auxiliary', 'No name or punctuation']
            as rules,
        [is_short, has_content, left_sibling, right_sibling, no_auxiliary, no_name_or_punctuation] as holds,
        count(*) as phrases
    from candidate_rules
    where $chosen
    group by all
)
select
    corpus,
    rules[number] as rule,
    sum(phrases)::bigint as candidates,
    sum(if(holds[number], 0, phrases))::bigint as removed,
    sum(if(not holds[number] and list_sum(holds::int[]) = 5, phrases, 0))::bigint as removed_by_it_alone
from verdicts, range(1, 7) as numbers (number)
group by corpus, number, rule
order by number;
