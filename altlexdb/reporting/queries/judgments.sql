select * from judgment_agreement where $chosen;
