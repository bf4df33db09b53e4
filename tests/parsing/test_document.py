"""Finding the JSON in what a model writes."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stream_struct import InvalidJSONError, LimitError, NoDocumentError, Parser, TruncatedError
from stream_struct.parsing.document import Document
from stream_struct.parsing.policies import POLICIES
from tests.parsing.oracle import same
from tests.parsing.outcome import mended
from tests.parsing.strategies import chunkings, containers, every_chunking, policies
from tests.support import more_examples

PIECES = (
    "<think>", "</think>", "<", "```", "\n", " ", "so", "true", "1", "-", ",", '"', "[", "]", "{",
    "}", '{"a": ', '{"a": 1}', "[2]", "\ufeff", " " * 250, "```json\n", "{a: 1}", "(", "'",
    ":", '"k": ', "](", '["x"]', "{}", "12345", "`", "```python\n", "[THINK]", "[/THINK]", "N",
    "<|channel|>analysis", "<|end|>", "<|message|>", "<mm:think>", "<parameter=a>", "</parameter>",
)  # fmt: skip
OPTIONS = st.fixed_dictionaries(dict.fromkeys(("forgiving", "lenient", "multiple"), st.booleans()))


def read(deltas, *, policy="growing", **options):
    document = Document(policy, **options)
    for delta in deltas:
        document.feed(delta)
    return document


def errors(text, kind, **options):
    for deltas in every_chunking(text):
        with pytest.raises(kind) as raised:
            read(deltas, **options).close()
        yield raised.value


@pytest.mark.parametrize(
    ("before", "own", "after"),
    [
        ("\ufeff \n", '{"a": 1}', ""),
        ("", '"a string"', " and prose"),
        ("", '{"poem": "one\ntwo"}', ""),
        ("```json\n", '{"md": "```py\\nx\\n```"}', "\n```"),
        ("```\r\n  ", "[1, 2]", "\r\n```\r\n"),
        ("```json ", '{"a": 1}', "```"),
        ("Sure! ", '[ { "a": 1 } ]', " Anything else?"),
        ("Nothing matched:\n", "[]", ""),
        ("Nothing is set:\n", "{ }", ""),
        ("A grid:\n", "[[null], [-1]]", ""),
        ("See [1], {name} and [[2]]:\n", '{"a": 1}', " as in [3] or {x}"),
        ("Links:\n[one](y)\n{braces}\n", '{"a": 1}', ""),
        ("true, the answer is ", '{"a": 1}', ""),
        ("3 results:\n", '["x"]', ""),
        ("<b>Answer</b> a < b ", '{"a": 1}', " <end>"),
        ('<think>maybe {"a": 0}?\n[1]</think>\n', '{"a": 1}', ""),
        ("<think>a</think><think>b</think>Here:\n", "[1]", ""),
        ("no JSON in this reasoning</think>", "[1]", ""),
        ("", '{"a": "</think>"}', '<think>or {"a": 2}</think>'),
        (" ", "-1.5e3", "\n"),
        ("<think>hm</think>", "null", ""),
        *[
            (f'<{tag}>{{"a": 0}}</think2></{tag}>', '{"a": 1}', f'<{tag}>{{"a": 2}}</{tag}>')
            for tag in ("thinking", "thought", "reasoning")
        ],
        ("[1] A source\n[2]: b\n[3]\n[4][5]\n\n", '{"a": 1}', ""),
        ("[Price list](u) gives:\n[2024 report](u)\n[[1]](u)\n[true story](u)\n", '["a"]', ""),
        ("[ ] to do\n[Smith, 2020] says, of [0, 1):\n", '{"a": 1}', ""),
        ("", '{"a": 1}', '[1]\n\n[1] Source\n[2]\n[^3]: x\n[4, 5] More\n["Title"](u)'),
        ("", '["a"]', "\n\n[1]"),
        ("Not {x: 1} or {name: string}, but ", '{"a": 1}', " as in {y: 2}"),
        ('Let me see.\n<thinking>{"a": 0}</think></thinking>\n', '{"a": 1}', ""),
        ('<THINKING type="x">{"a": 0}</Thinking>', '{"a": 1}', ""),
        ('<thinking />\n<reasoning>{"a": 0}</reasoning >', '{"a": 1}', ""),
        ("[10000 hours](u)\ninterface A {\n  first name\n}\n", '{"a": 1}', ""),
        ('For the book, "Dune": ', '{"a": 1}', ""),
        ('The keys "a", "b", "c": ', '{"a": 1}', ""),
        ('Said:\n"I love it": ', '{"a": 1}', ""),
        ("It is in [1, 2^{31}).\n\\[\n[0, 1)\n\\]\n", '{"a": 1}', ""),
        ("```js\nfor (;;) {\n{\n  go on\n```\n```json\n", '{"a": 1}', "\n```"),
        ("", "[1]", ""),
        ("The list:\n", "[1]", "\nAnything else?"),
        ("", "[1, 2]", " are the numbers"),
        ("", "[[1], [2]]", " are the numbers"),
        ("Of course: ", '[7, {"lane": 2}]', "."),
        ("In a ```json block:\n~~~JSON title=a.json\n", "42", "\n~~~"),
        ("````json\n", '"a string"', "\n````"),
        ("It comes to ", '{"a": 1}', ", as you asked."),
        ("It comes to ", '{"a": 1}', ", 3 times over, note: roughly"),
        ("Answer: ", '["x"]', ""),
        ("**Answer:** ", "[1, 2]", "\nAnything else?"),
        ("The answer is `", '["x"]', "`."),
        ('Tags: ["y"]\n', '{"a": 1}', ""),
        ("Send `", '{"md": "a ` b </think>", "in": {"a": 1}}', "`."),
        ("```js\nconst a = ", '{"a": 1}', ";\n```"),
        ("<|channel|>analysis<|message|>Hm.<|end|><|channel|>final<|message|>", "42", ""),
        ("<|channel|>final<|message|>", '["x"]', "<|end|>"),
        ("Run cmd <parameter> or <parameter name='a'/>:\n", '{"a": 1}', ""),
        ("", '{"a": 1}', "\nI left out `</think>`."),
        ('```xml\n<parameter name="a">{"a": 0}</parameter>\n```\n', '{"a": 1}', ""),
    ],
)
def test_the_document_is_found_however_the_text_is_cut(before, own, after):
    for deltas in every_chunking(before + own + after):
        document = read(deltas)
        assert same(document.close(), json.loads(own, strict=False))
        assert (document.start, document.end) == (len(before), len(before + own))


@given(containers, policies, st.data())
def test_any_object_or_array_is_found_in_a_fence(own, policy, data):
    deltas = data.draw(chunkings(f"<think>{own}</think>Here [1]:\n```json\n{own}\n```\nDone."))
    assert same(read(deltas, policy=policy).close(), json.loads(own))


@more_examples(5)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join), policies, OPTIONS)
def test_any_mix_of_prose_tags_and_json_ends_the_same_way_however_it_is_cut(text, policy, options):
    whole, cut = Document(policy, **options), Document(policy, **options)
    assert (mended(cut, text), cut.notes) == (mended(whole, [text]), whole.notes)


@pytest.mark.parametrize(
    "text", ["", "I cannot help.", "42 is the answer", "nullable", "See [1].", '<think>{"a": 1}']
)
def test_text_without_a_document_says_so(text):
    assert all(error.partial is None for error in errors(text, NoDocumentError))


def test_a_fence_that_ends_inside_the_document_is_truncated():
    assert all(e.partial == {"a": 1} for e in errors('```json\n{"a": 1, "b', TruncatedError))


@pytest.mark.parametrize("after", [",", " }", "\n]", '{"a": 2}', ' or {"a": 2}', "\nOr:\n[2, 3]"])
@pytest.mark.parametrize("before", ["", "Sure: "])
def test_more_json_after_the_document_is_an_error(before, after):
    found = errors(before + '{"a": 1}' + after, InvalidJSONError)
    assert all(error.partial == {"a": 1} for error in found)


def test_a_start_is_not_reconsidered_and_offsets_count_from_the_start_of_the_text():
    for error in errors('Like\n{"a": ...}, so:\n{"a": 1}', InvalidJSONError):
        assert (error.offset, error.line, error.column, error.path) == (11, 2, 7, "/a")


def test_a_fault_raises_at_once_unless_prose_came_first():
    with pytest.raises(InvalidJSONError):
        read(['{"a": ?'])
    assert isinstance(read(['Maybe {"a": ?']).error, InvalidJSONError)


@pytest.mark.parametrize(
    "text",
    [
        'Of course: [7, {"lane": 2}',
        '[... {"lane": 2}',
        'Pairs:\n[(1, 2), {"lane": 2}',
        'Of course: [oops, {"lane": 2} and so on',
        f'Here are the rows [{"7, " * 200}{{"lane": 2}}',
        'Here: {order: 58, items: [{"sku": "mug"}]\n total: 19}',
        "So {'a': ':)', 'b': {\"c\": 1} // done\n}",
        'Result:\n{\n // who\n "tenant": {"plot": 17} // since May\n}',
        '```json\nSorry, {"a": 1}\n```',
        'Sure:\n{\n first name: "A",\n home town: {"city": "Oban"}\n age: 3\n}',
        'Here:\n{\n “x”: 1,\n "in": {"a": 1}',
        'Rows:\n[\n  ...\n  {"a": 1}\n',
        f'> {{\n> "x": "{"long " * 60}",\n> "in": {{"a": 1}}\n> }}',
        'So {note: it is 1) fine, in: {"a": 1}',
        '"name": "Ada", "address": {"city": "Oban"}',
        '"name": "Ada",\n"address":\n{"city": "Oban"}',
        '[Step "a)" {"a": 1}]',
        'Sure: {"a": {"b": 1}}, "c": 2}',
        'Sure: {"a": {"b": 1}}, c: 2}',
        'Sure: {"a": 1}, 2]',
        'Answer: ["x", "y',
        'Use `[\n ?,\n {"a": 1}]`',
    ],
    ids=lambda text: text[:20],
)
def test_nothing_inside_a_broken_or_cut_document_is_offered_as_the_whole(text):
    assert len(list(errors(text, (InvalidJSONError, TruncatedError), forgiving=True))) > 1


@pytest.mark.parametrize("own", ["{'a': 1}", "{a: 1}", '{\n// c\n"a": 1}', "['a']", "[True]", "{?"])
@pytest.mark.parametrize("before", ["```json\n", "Here [1]:\n\n```json\n\n"])
def test_a_json_fence_gets_the_error_of_the_unfenced_text(before, own):
    unfenced = next(errors(own, InvalidJSONError))
    for error in errors(f"{before}{own}\n```", InvalidJSONError):
        assert (error.offset - len(before), error.expected) == (unfenced.offset, unfenced.expected)
        assert (error.habit, error.text) == (unfenced.habit, f"{before}{own}\n```")


@pytest.mark.parametrize("before", ["Here: ", "Here:\n", "```python\n"])
def test_a_loose_object_after_prose_names_its_habit_and_lenient_reads_it(before):
    text = f"{before}{{'a': 1}}\nBye"
    assert {error.habit for error in errors(text, InvalidJSONError)} == {"single-quotes"}
    for deltas in every_chunking(text):
        document = read(deltas, lenient=True)
        assert (document.close(), document.trailing) == ({"a": 1}, "\nBye")
        assert [repair.offset for repair in document.repairs] == [len(before) + 1]


@pytest.mark.parametrize("comment", ['// e.g. {"a": 0}\n', '/* {"a": 0} */'])
@pytest.mark.parametrize("multiple", [False, True])
def test_lenient_reading_takes_no_document_from_a_comment_beside_one(comment, multiple):
    for deltas in every_chunking(f'{comment}{{"a": 1}} {comment}'):
        document = read(deltas, lenient=True, multiple=multiple)
        assert document.close() == ([{"a": 1}] if multiple else {"a": 1})
        assert [repair.kind for repair in document.repairs] == ["comment"] * 2


def test_a_loose_object_that_is_passed_over_gets_a_note():
    document = read(['Like {a: 0}\nbut {"a": 1}'])
    assert document.notes == ["The braces at offset 5 were taken for prose."]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('I will search.["x", "y"]', "sentence at offset 14"),
        ('<answer>["x"]</answer>', "sentence at offset 8"),
        ('Input: ["a"]\nOutput: ["b"]', "sentence at offset 7"),
        ("Source: [1]", "sentence at offset 8"),
        ('<think>{"a": 0}</think>I cannot say.', "only JSON is in the reasoning"),
        ('Try `{"a": 0}`.</think>I cannot say.', "only JSON is in the reasoning"),
        ("Looking.{}", "sentence at offset 8"),
        ("Answer: [1, 2, 3], I think", "sentence at offset 8"),
        ('<thinking>plan</think>{"a": 1}', "<thinking> was never closed"),
    ],
)
def test_json_that_is_never_the_document_is_named_in_a_note_and_in_the_error(text, words):
    assert all(words in str(error) for error in errors(text, NoDocumentError))
    document = read([text], forgiving=True)
    document.finish(True)
    assert [words in note for note in document.notes] == [True]


@pytest.mark.parametrize(
    ("text", "notes"),
    [
        ("[1, 2] Smith", 1),
        ("[1, 2]\nBye", 0),
        ("[1, 2]</answer>", 0),
        ('[1, 2]\nUse row["a"] then', 0),
    ],
)
def test_a_document_that_may_be_a_citation_gets_a_note(text, notes):
    for deltas in every_chunking(text):
        document = read(deltas, forgiving=True)
        assert (document.close(), len(document.notes)) == ([1, 2], notes)


@pytest.mark.parametrize("before", ["[1,000 ways](u) ", '["Dune" review](u)\n', "[1, 2] Smith\n"])
def test_a_link_or_citation_that_begins_as_an_array_gives_way_to_the_answer(before):
    for deltas in every_chunking(before + '[{"a": 1}]'):
        document = read(deltas, forgiving=True)
        assert (document.close(), len(document.notes)) == ([{"a": 1}], 1)


def test_a_loose_object_inside_a_sentence_is_only_a_note_in_a_channel():
    text = "I will pass {city: 'Oban'} to the tool."
    assert {error.habit for error in errors(text, InvalidJSONError)} == {"bare-key"}
    document = read([text], channel=True)
    document.finish(True)
    assert (document.started, document.error) == (False, None)
    assert "lenient=True" in document.notes[0]


@pytest.mark.parametrize("before", ["[1, 2] Smith says ", '["Title"](u) says ', "[1, 2](u)\n"])
def test_an_array_that_turns_out_to_be_prose_is_taken_back_or_else_an_error(before):
    text = before + '{"a": 1}'
    assert all("so the JSON before it was" in str(e) for e in errors(text, InvalidJSONError))
    for deltas in every_chunking(text):
        document = read(deltas, forgiving=True)
        assert (document.close(), len(document.notes)) == ({"a": 1}, 1)


@pytest.mark.parametrize("policy", ["growing", "stable"])
@pytest.mark.parametrize("text", ["[1] A source", "[Price list](u)", "[12]\n"])
def test_no_more_of_a_citation_or_link_is_shown_than_a_leading_bracket(text, policy):
    first, later = Document(policy), Document(policy)
    assert not any(first.frame() for char in text if first.feed(char))
    assert not any(map(later.feed, f"Sources:\n{text}"))


@pytest.mark.parametrize("policy", POLICIES)
@pytest.mark.parametrize("text", ["[1, 2]", "[12]", "[true]", '["a"]', "[[1], [2]]", "[\n 1\n]"])
def test_an_array_that_could_have_been_a_citation_gives_the_parsers_frames(text, policy):
    document, parser = Document(policy), Parser(policy=policy)
    frames = [document.frame() for char in text if document.feed(char)]
    frames += [document.frame()] if document.close() and document.changed else []
    assert frames == [parser.value for char in text if parser.feed(char)]


def test_eager_shows_what_may_be_a_citation_and_does_not_repeat_the_frame():
    document = Document("eager")
    assert [document.frame() for char in "[1, 2]" if document.feed(char)] == [[], [1], [1, 2]]


@pytest.mark.parametrize("second", ['{"a": 2}', '["x"]', "```json\n2\n```", "{'a': 2}"])
def test_a_forgiving_document_notes_a_further_one_and_keeps_it_as_trailing_text(second):
    for deltas in every_chunking(f'{{"a": 1}}\n{second}\n{second}'):
        document = read(deltas, forgiving=True)
        assert (document.close(), document.trailing) == ({"a": 1}, f"\n{second}\n{second}")
        (note,) = document.notes
        assert "multiple=True" in note


@pytest.mark.parametrize("text", ["[1]", "12", "true"])
def test_what_only_the_end_confirms_is_no_document_if_the_input_was_cut(text):
    whole, cut = read([text]), read([text])
    whole.finish(True)
    cut.finish(False)
    assert (whole.done, cut.done, cut.error) == (True, False, None)


@pytest.mark.parametrize("text", ["See [1]", 'Pick from ["a"]'])
def test_an_array_that_ends_a_sentence_is_no_document_to_wait_for(text):
    assert not read([text]).needs_the_end


def test_only_so_many_faults_are_disowned():
    assert read(["{?</think>" * 100, "[]"], forgiving=True).close() == []
    with pytest.raises(InvalidJSONError, match="no opening tag"):
        read(["{?</think>" * 101], forgiving=True)


UNOPENED = ['Try {"a": 0} first.</think>', 'Try {"a": ...}</think>', '{"a": 0}</think>']


@pytest.mark.parametrize("reasoning", UNOPENED)
def test_an_unopened_think_tag_after_json_is_named_in_the_error(reasoning):
    found = errors(reasoning + '{"a": 1}', InvalidJSONError)
    assert all("</think> with no opening tag" in str(error) for error in found)


@pytest.mark.parametrize("reasoning", UNOPENED)
def test_a_forgiving_document_looks_again_after_an_unopened_think_tag(reasoning):
    for deltas in every_chunking(reasoning + '{"a": 1}'):
        document = read(deltas, forgiving=True)
        assert (document.close(), document.start) == ({"a": 1}, len(reasoning))


def test_lines_are_counted_across_faults_that_were_only_reasoning():
    text = "{\n?</think>\n{\n\n?</think>\n{\n ?"
    assert {(e.line, e.column) for e in errors(text, InvalidJSONError, forgiving=True)} == {(7, 2)}


def test_a_forgiving_document_takes_a_quotation_and_a_second_document_for_prose():
    for deltas in every_chunking('"Hi", she said. {"a": 1}{"a": 2}'):
        assert read(deltas, forgiving=True).close() == {"a": 1}


@pytest.mark.parametrize("policy", POLICIES)
def test_only_eager_shows_a_bare_value_before_the_end(policy):
    document = read(["true"], policy=policy)
    assert (document.has_value, document.needs_the_end) == (policy == "eager", True)
    assert document.close() is True


def test_prose_that_begins_with_a_number_changes_nothing():
    assert not Document("eager").feed("12 monkeys")


def test_a_bare_number_has_the_same_limit():
    assert read(["9" * 4300]).close() == int("9" * 4300)
    with pytest.raises(LimitError):
        read(["9" * 4301])


@pytest.mark.parametrize("filler", ["[x] {y} <z> ", "[ ", "\n[[[x", "<think", " "])
def test_little_of_a_long_stretch_of_prose_is_kept_to_be_read_again(filler):
    document = read(["Notes: "])
    for _ in range(1000):
        document.feed(filler)
        assert len(document.unfinished_token) < 256
    document.feed('x\n{"a": 1}')
    assert document.close() == {"a": 1}


@pytest.mark.parametrize("text", ["[oops]", "[oops] and so", "[1:2].", "<think></think>[a]"])
def test_a_leading_bracket_that_prose_has_no_use_for_is_invalid_unless_a_document_follows(text):
    for deltas in every_chunking(text):
        with pytest.raises(InvalidJSONError):
            read(deltas).close()
        assert read([*deltas, '\n{"a": 1}']).close() == {"a": 1}


@pytest.mark.parametrize(
    "text", ["[1] So.", "[1-3] So.", "[^a]: So.", "[[1]](u)", "[a](u)", "[a][b]", "[a", "[x] Done"]
)
def test_a_leading_citation_link_or_tick_box_is_no_document(text):
    assert all(error.partial is None for error in errors(text, NoDocumentError))


@pytest.mark.parametrize("text", ["[1]]", "[[1]]]", "[12] }", "The list:\n[1]]"])
def test_a_closing_bracket_too_many_is_invalid(text):
    assert all("nothing more" in error.expected for error in errors(text, InvalidJSONError))


@pytest.mark.parametrize("example", ['`{"a": 0}`', '\n```python\nf({"a": 0})\n```'])
def test_an_example_in_code_gets_a_note_on_either_side_of_the_document(example):
    for text in (f'See {example}\n{{"a": 1}}', f'{{"a": 1}}\nSee {example}'):
        document = read([text])
        offset = text.index('{"a": 0')
        assert document.close() == {"a": 1}
        assert document.notes == [
            f"The JSON in the code at offset {offset} was taken for an example."
        ]


@pytest.mark.parametrize("before", ["A lone ` here:\n", "Don`t worry:\n", "`unclosed\r\n\r\n"])
def test_a_stray_backtick_does_not_hold_up_the_document(before):
    assert read([before, '{"a": "b']).frame() == {"a": "b"}


def test_a_cut_keeps_an_unfinished_example_but_does_not_promote_a_finished_one():
    unfinished, finished = read(['```js\n{"a": 1, "b']), read(['Like `{"a": 0}`, so'])
    unfinished.finish(False)
    finished.finish(False)
    assert (unfinished.frame(), unfinished.done, finished.has_value) == ({"a": 1}, False, False)


def test_an_example_has_the_same_limits():
    with pytest.raises(LimitError, match="code that begins at offset 6"):
        read(["```js\n", "[" * 129])
