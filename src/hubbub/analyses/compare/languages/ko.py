"""Korean, split into morphemes by Kiwi."""

import re
from collections.abc import Sequence
from functools import cache

from kiwipiepy import Kiwi

from hubbub.analyses.compare.languages.words import Role, Word
from hubbub.models.mentions import Mentions

CLAUSE_BREAK = re.compile(
    r"(?:(?<=[.!?,])|(?<=지만|[는은한싼쁜른린인]데|[좋싸쁘르리하되없있]고))\s+|\n"
)
SYNONYMS = {
    "battery": "배터리 밧데리 베터리 충전",
    "camera": "카메라 사진 렌즈 셀카",
    "price": "가격 값 가격대 가성비 요금 비용 비싸다 싸다 저렴하다",
    "screen": "화면 액정 디스플레이 해상도",
    "speed": "속도 성능 렉 빠르다 느리다",
    "sound": "음질 소리 스피커 사운드",
    "design": "디자인 외관",
    "size": "크기 무게 사이즈 휴대성 무겁다 가볍다",
    "software": "소프트웨어 업데이트 버그",
    "apps": "앱 어플 애플리케이션",
    "storage": "용량",
    "privacy": "보안",
    "service": "서비스",
    "staff": "직원 승무원 상담원",
    "seats": "좌석",
    "food": "맛 음식 맛있다 맛없다",
    "delivery": "배송 배달 택배",
}
VAGUE_NOUNS = """
    사람 생각 정도 때 말 오늘 어제 내일 지금 이번 처음 요즘 다음 하루 전 후 경우 느낌 부분 문제 제품
    사용 구매 구입 폰 핸드폰 휴대폰 차이 마음 맘 친구 진짜 완전 상품
"""

_BY_FORM = {
    **dict.fromkeys(["안/MAG", "못/MAG", "덜/MAG", "않/VX", "못하/VX"], Role.NEGATION),
    **dict.fromkeys(["없/VA", "아니/VCN"], Role.NEGATION),
    **dict.fromkeys(["보다/JKB", "보단/JKB", "비하/VV"], Role.THAN),
    **dict.fromkeys(["랑/JKB", "이랑/JKB", "와/JKB", "과/JKB"], Role.AND),
    **dict.fromkeys(["지/EC", "진/EC"], Role.FILLER),  # They only link a verb to its negation.
}
_BY_TAG = {
    "NNG": Role.NOUN,
    **dict.fromkeys(["NNP", "SL"], Role.NAME),
    **dict.fromkeys(["VV", "VA", "VCP"], Role.VERB),
    **dict.fromkeys(["XR", "SN", "NR"], Role.OTHER),
    "JC": Role.AND,
    **dict.fromkeys(["EC", "SP", "MAJ"], Role.PAUSE),
    **dict.fromkeys(["EF", "SF"], Role.STOP),
}
_ASKING = re.compile(r"\?+|.*(?:냐|나요|[ᆫ은는]가요?|[ᆯ을]까요?|니까\?)")


@cache
def _kiwi() -> Kiwi:
    # The dictionary of phrases would make one name of 아이폰 배터리.
    return Kiwi(load_multi_dict=False)


def read(post: Mentions) -> list[Word]:
    topics = {mention.start: mention.topic for mention in post.found}
    names = [(mention.start, mention.end, "NNP") for mention in post.found]
    words: list[Word] = []
    for token in _kiwi().tokenize(post.text, pretokenized=names):
        form, tag = token.form.lower(), token.tag.partition("-")[0]
        role = _BY_FORM.get(f"{form}/{tag}") or _BY_TAG.get(tag, Role.FILLER)
        if token.start in topics:
            words.append(Word("", Role.TOPIC, topics.pop(token.start)))
        elif tag in ("XSA", "XSV") and words and words[-1].role is not Role.TOPIC:
            words[-1] = Word(f"{words[-1].form}{form}다", Role.VERB)  # 불편 + 하
        elif tag in ("EF", "SF") and _ASKING.fullmatch(form):
            words.append(Word(form, Role.QUESTION))
        elif role is Role.THAN:
            words.insert(_phrase_start(words), Word(form, role))
        elif not _is_idle(tag, post.text, token.start, token.end):
            words.append(Word(f"{form}다" if role is Role.VERB else form, role))
    return words


def _phrase_start(words: Sequence[Word]) -> int:
    """Where the phrase that 보다 follows begins: at its topic, as in 아이폰 15 배터리보다."""
    for at in reversed(range(len(words))):
        form, role, _ = words[at]
        if role not in (Role.NOUN, Role.NAME, Role.OTHER) and form not in ("의", "에", "기"):
            return at if role in (Role.TOPIC, Role.VERB) else at + 1
    return 0


def _is_idle(tag: str, text: str, start: int, end: int) -> bool:
    """An ending that ends nothing: the one before a question mark, and that of 에 비해."""
    if tag == "EF":
        return text.startswith("?", end)
    return tag == "EC" and text.startswith(("비해", "비하"), max(start - 1, 0))
