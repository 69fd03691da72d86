select corpus, least(floor(probability * 20), 19) / 20 as probability, count(*) as candidates
from candidates join sentences using (sentence_id) join documents using (document_id)
where corpus in $corpora
group by all
order by all;
