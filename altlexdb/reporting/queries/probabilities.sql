select corpus, least(floor(probability * 20), 19) / 20 as probability, count(*) as candidates
from candidates join sentences using (sentence_id) join documents using (document_id)
where $chosen
group by all
order by all;
