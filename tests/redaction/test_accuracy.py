from core.redaction import find_credential, redact
from tests.redaction import samples


def test_at_least_98_percent_of_credentials_are_removed():
    assert len(samples.read_set("tuned_credentials")) >= 60
    credentials = samples.credentials("tuned")
    leaks = [sample.text for sample in credentials if sample.leaks()]
    assert len(leaks) <= 0.02 * len(credentials), leaks


def test_at_most_1_percent_of_ordinary_sentences_change():
    sentences = samples.ordinary("tuned")
    assert len(sentences) >= 200
    changed = [redact(text) for text in sentences if redact(text) != text]
    assert len(changed) <= 0.01 * len(sentences), changed


def test_redaction_settles_without_giving_up_the_whole_text():
    for sample in samples.credentials("tuned", seeds=1):
        result = redact(f"Hello.\n\n{sample.text}")
        assert result.startswith("Hello."), sample.text
        assert find_credential(result) is None


def test_windows_line_ends_give_the_same_result():
    for sample in samples.credentials("tuned", seeds=1):
        assert redact(sample.text.replace("\n", "\r\n")) == redact(sample.text).replace("\n", "\r\n")
