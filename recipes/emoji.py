"""Emoji in words, for encoders that were pretrained on text without them."""

import unicodedata

# An emoji's official name often misleads ("beating heart", "skull"), so these say how it is used.
MEANINGS = {
    "love it": "❤♥💓💕💖💗💘💙💚💛💜💝💞💟🧡🤍🤎🩷🩵❣😍🥰😘😻😚😙🫶♡",
    "happy": "😀😃😄😁😊☺🙂😺😸😇🤗😌😋😎☻",
    "haha": "😂🤣😆😹😜😝😛🤪",
    "wink": "😉😏",
    "awesome": "🤩🔥💯⭐🌟🏆🥇💪🐐",
    "great": "👍👌👏🙌🤙🤘",
    "yay": "🎉🎊🥳🍾🥂",
    "thanks": "🙏💐",
    "sad": "😢😞😔☹🙁😟😿💔😥😓😪🥲",
    "crying": "😭",
    "ugh": "😩😫😖😣🤦",
    "annoyed": "😒🙄😑😕🫤🙃",
    "angry": "😡😠🤬😤👿💢🖕😾",
    "awful": "👎💩🤡🗑",
    "disgusting": "🤮🤢",
    "scared": "😨😰😱😧😦",
    "hmm": "🤔🤨🧐😐😶🤷",
    "yikes": "😬😳",
    "wow": "😮😯😲🤯",
}
_BLOCKS = (range(0x2600, 0x27C0), range(0x1F300, 0x1F700), range(0x1F900, 0x1FB00))

GLOSSES = {
    chr(code): name.lower()
    for block in _BLOCKS
    for code in block
    if (name := unicodedata.name(chr(code), ""))
} | {emoji: meaning for meaning, emojis in MEANINGS.items() for emoji in emojis}
