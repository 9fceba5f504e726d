import pytest

import hubbub


@pytest.fixture
def reasons(tmp_path):
    def write(content):
        path = tmp_path / "reasons.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.mark.parametrize(
    "content",
    [
        'food = ["the soup was cold"]\nnoise = ["the music is too loud"]',
        '\ufefffood = "the soup was cold"\r\nnoise = "the music is too loud"\r\n',
        '[reasons]\nfood = ["the soup was cold"]\nnoise = ["the music is too loud"]',
        '[food]\nexamples = ["the soup was cold"]\n[noise]\nexamples = ["the music is too loud"]',
    ],
)
def test_reasons_from_examples(reasons, content):
    texts = ["awful, my stew arrived freezing", "horribly noisy speakers", "I hate algebra", "yum!"]
    found = hubbub.label(texts, reasons=reasons(content))["reason"]
    assert found.to_list() == ["food", "noise", "unclear", None]


def test_all_posts_get_a_reason_on_request():
    texts = ["How long does a transfer take to arrive?", ""]
    found = hubbub.label(texts, reasons="bank", all_posts=True)["reason"]
    assert found.to_list() == ["transfers", None]


def test_the_example_file_for_an_app():
    found = hubbub.label("so sick of the constant adverts", model="fast", reasons="app")
    assert found["reason"].item() == "ads"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "names no reasons"),
        ("food = [cold", "not valid TOML"),
        ("food = []", "'food' .* needs a list"),
        ("food = [1, 2]", "'food' .* needs a list"),
        ('food = ["tiède"]'.encode("cp1252"), "not UTF-8"),
        pytest.param("food = " + "[" * 5000, "not valid TOML", id="nested"),
        pytest.param("#" * 1_000_001, "over 1 MB", id="huge"),
    ],
)
def test_a_bad_file_is_explained(reasons, content, message):
    with pytest.raises(hubbub.HubbubError, match=message):
        hubbub.label("hello", reasons=reasons(content))
