select * from judgment_agreement where corpus in $corpora;
