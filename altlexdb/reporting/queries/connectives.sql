with counted as (
    select
        corpus,
        lower(substring(
            sentences.text, relations.start_char - sentences.start_char + 1, relations.end_char - relations.start_char
        )) as connective,
        direction,
        count(*) as relations
    from relations join sentences using (sentence_id) join documents using (document_id)
    where $chosen
    group by all
)
select * from counted
qualify row_number() over (partition by corpus order by relations desc, connective, direction) <= 15
order by relations desc, connective, direction;
