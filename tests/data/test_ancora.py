from xml.etree.ElementTree import fromstring

import pytest

from sharedtask.data import ancora
from sharedtask.data.ancora_ellipsis.prepare import ellipsis_tags
from sharedtask.data.ancora_ner.prepare import entity_tags
from sharedtask.data.originals import parse_xml
from sharedtask.problems import SharedTaskError

SUBJECT = '<sn func="suj"><n wd="Ana"/></sn>'


def verb(lemma="cantar", pos="vmip3s0"):
    return f'<v wd="x" lem="{lemma}" pos="{pos}"/>'


def group(*arguments, then=""):
    return f"<grup.verb>{verb(*arguments)}{then}</grup.verb>"


def test_entities_are_the_outermost_that_hold_a_word():
    sentence = fromstring(
        """<sentence><sn ne="person" elliptic="yes"/>
        <sn ne="organization"><d wd="el"/><n wd="Banco"/><sn ne="location"><n wd="Lima"/></sn></sn>
        <v wd="abre"/><w ne="date" wd="hoy"/></sentence>"""
    )
    assert entity_tags(sentence) == ["B-organization", "I-organization", "I-organization", "O", "B-date"]


def test_a_document_skips_empty_sentences_and_keeps_a_word_in_one_column():
    document = fromstring('<article><sentence/><sentence><w wd="10 de mayo"/></sentence></article>')
    assert ancora.document_columns(document, ellipsis_tags) == "-DOCSTART-\tO\n\n10_de_mayo\tk\n\n"


@pytest.mark.parametrize(
    ("clause", "tags"),
    [
        (SUBJECT + group(), "nv"),
        (SUBJECT + group() + group(), "nvw"),
        ('<sn func="suj" elliptic="yes"/>' + group(), "w"),
        ('<morfema.verbal func="impers"><p wd="se"/></morfema.verbal>' + group(), "py"),
        (f"<sn>{verb('hacer')}</sn>", "y"),
        (f"<sn>{verb()}</sn>", "?"),
        (group("haber"), "y"),
        (group("poder", then=f"<infinitiu>{verb('haber', 'van0000')}</infinitiu>"), "yi"),
        (group("haber", then=f'<c wd="que" lem="que"/><infinitiu>{verb("ir", "vmn0000")}</infinitiu>'), "yci"),
        (group("llover"), "y"),
        (group("hacer") + '<sn func="cd"><n wd="frío" lem="frío"/></sn>', "yn"),
        (group("ser") + '<S><c wd="que" lem="que"/></S>', "yc"),
        (group("cantar", "vmip1p0"), "w"),
        (f'<S coord="yes">{SUBJECT}<S>{group()}</S><c wd="y"/><S>{group()}</S></S>', "nvcw"),
        (group(), "?"),
        ('<i wd="ay"/><w wd="lunes"/>', "jk"),
    ],
)
def test_verbs_get_their_class_from_the_tree(clause, tags):
    assert "".join(ellipsis_tags(fromstring(f"<sentence>{clause}</sentence>"))) == tags


def test_missing_documents_are_named_and_counted():
    with pytest.raises(SharedTaskError, match=r"3LB-CAST/104_C-5\.tbf\.xml.* and 1,629 more"):
        ancora.splits({"ancora/3LB-CAST/104_C-4.tbf.xml": b"<article/>"}, entity_tags)


@pytest.mark.parametrize("raw", [b"<article>", b'<?xml version="1.0" encoding="nothing"?><a/>', b"\xff\x00"])
def test_broken_xml_is_named(raw):
    with pytest.raises(SharedTaskError, match=r"a\.xml is not well-formed"):
        parse_xml(raw, "a.xml")
