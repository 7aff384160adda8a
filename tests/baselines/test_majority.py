from sharedtask.baselines.majority import Majority


def test_no_entity_is_marked_even_where_most_words_are_entities(split, tagged):
    assert tagged(Majority(), split("ner", "Ana/B-PER"), "Ana") == "O"


def test_words_seen_mostly_as_finite_verbs_get_an_explicit_subject(split, tagged):
    train = split("ellipsis", "Vino/w vino/? vino/n", "como/c como/w hay/y")
    assert tagged(Majority(), train, "vino como hay nuevo") == "v O v O"


def test_another_kind_of_task_gets_its_commonest_tag(split, tagged):
    assert tagged(Majority(), split("pos", "el/DET sol/NOUN mar/NOUN"), "el río") == "NOUN NOUN"
