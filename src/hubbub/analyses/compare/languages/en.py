"""English, tagged by TextBlob's pattern tagger."""

import re
from functools import lru_cache
from itertools import pairwise

from textblob.en import parser
from textblob.en.inflect import singularize

from hubbub.analyses.compare.languages.words import Role, Word
from hubbub.models.mentions import FIRST_RIVAL, Mentions

CLAUSE_BREAK = re.compile(
    r"(?<=[.!?;,])\s+|\n|\s(?=(?:but|though|although|however|while|whereas|and the|and its)\b)",
    re.IGNORECASE,
)
SYNONYMS = {
    "battery": "battery charging charger mah",
    "camera": "camera photo picture lens photography selfie",
    "price": "price pricing cost fee fare expensive cheap cheaper pricey pricier overpriced",
    "screen": "screen display brightness",
    "speed": "speed performance lag laggy faster slower",
    "sound": "sound audio speaker",
    "design": "design ui interface",
    "size": "size weight heavier lighter",
    "software": "software update firmware bug buggy",
    "apps": "apps app application",
    "storage": "storage",
    "privacy": "privacy security",
    "signal": "signal reception coverage",
    "service": "service",
    "staff": "staff employee agent rep crew attendant",
    "delays": "delays delay delayed",
    "luggage": "luggage bag baggage suitcase",
    "seats": "seats seat seating legroom",
    "food": "food meal snack taste",
    "delivery": "delivery shipping",
    "website": "website site",
}
VAGUE_NOUNS = """
    advice anybody anyone anything bit care case chance change check company couple customer day
    deal device difference end everybody everyone everything experience fact family feature folk
    friend fun guy half help home hour hr idea info issue job kind life lot love luck man matter max
    min minute mom moment month morning need news night nobody none nothing number one option part
    people person phone place point post pro problem product question reason rest right shit side
    situation somebody someone something sort stuff thank thing thought time today tomorrow tonight
    try use user version way week weekend wife work world year yesterday yr
"""

_TOKEN = re.compile(r"[@#]\w+|n't|\w+?(?=n't)|'(?:s|re|ve|ll|d|m)\b|\w+(?:-\w+)*|\.+|[^\w\s]")
_BY_FORM = {
    Role.NEGATION: "not n't no never hardly barely less nothing dont doesnt didnt isnt cant cannot",
    Role.THAN: "than unlike",
    Role.QUESTION: "?",
    Role.AND: "and & or / +",
    Role.PAUSE: ", : but though although however while whereas",
    Role.STOP: ". ! ;",
    Role.FILLER: "'s as new old",
}
_ROLES = {form: role for role, forms in _BY_FORM.items() for form in forms.split()}
_BY_TAG = {"NNP": Role.NAME, "NN": Role.NOUN, "VB": Role.VERB, "MD": Role.VERB}
_FILLER_TAGS = ("PRP", "RB", "DT", "CC", "POS", "WP")
_BEFORE_NOUNS = ("DT", "JJ", "JJR", "JJS", "PRP$")
_BEFORE_TO = ("superior", "inferior", "preferable", "compared")


def read(post: Mentions) -> list[Word]:
    marked = post.replaced(dict.fromkeys(post.named, f" {FIRST_RIVAL} "))
    topics = (mention.topic for mention in post.found)
    words: list[Word] = []
    tagged = parser.find_tags(_TOKEN.findall(marked))
    for (_, before), (token, tag) in pairwise([("", ""), *tagged]):
        if token == FIRST_RIVAL:
            words.append(Word("", Role.TOPIC, next(topics)))
        elif token.lower() in ("to", "with") and words and words[-1].form in _BEFORE_TO:
            words.append(Word(token.lower(), Role.THAN))
        else:
            # The tagger judges each word alone, so it takes "a great hinge" for a verb.
            words.append(_word(token, "NN" if tag == "VB" and before in _BEFORE_NOUNS else tag))
    return words


@lru_cache(maxsize=50_000)
def _word(token: str, tag: str) -> Word:
    form = token.lower().lstrip("#") or token
    if form in _ROLES:
        return Word(form, _ROLES[form])
    if token.startswith("@") or not any(map(str.isalnum, token)) or tag.startswith(_FILLER_TAGS):
        return Word(form, Role.FILLER)
    role = next((role for start, role in _BY_TAG.items() if tag.startswith(start)), Role.OTHER)
    # The tagger takes any word that it does not know for a noun: s24, lol, iphones.
    if role is Role.NOUN and not (form.isalpha() and form in parser.lexicon):
        role = Role.NAME
    return Word(singularize(form) if tag == "NNS" and form.endswith("s") else form, role)
