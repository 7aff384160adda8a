"""The Spanish verbs that have no subject by their own nature, which treebanks leave unmarked."""

from collections.abc import Collection

WEATHER_VERBS = frozenset(
    "llover nevar granizar tronar lloviznar diluviar chispear relampaguear amanecer anochecer atardecer".split()
)
TIME_NOUNS = frozenset(
    "segundo minuto hora día semana mes trimestre año lustro década decenio siglo milenio tiempo rato".split()
)
WEATHER_NOUNS = frozenset("frío calor sol viento fresco".split())


def is_lexical_impersonal(
    lemma: str, *, singular: bool, objects: Collection[str], with_se: bool, before_que: bool
) -> bool:
    """Whether a third person with no subject is like *hay*, *llueve*, *hace frío*, *se trata* or *es que*.

    `objects` has the lemmas of the verb's object.
    """
    return lemma == "haber" or (
        singular
        and (
            lemma in WEATHER_VERBS
            or (lemma == "hacer" and not (TIME_NOUNS | WEATHER_NOUNS).isdisjoint(objects))
            or (lemma == "tratar" and with_se)
            or (lemma == "ser" and before_que)
        )
    )
