"""What people and tools call the columns of the post table."""

import re
from functools import lru_cache

# For each column, the names it goes by, best first, as `plain` spells them.
_NAMES = {
    "id": """id idstr commentid tweetid statusid reviewid messageid complaintid mentionid responseid
        ticketid documentid itemid recordid postid uuid guid""",
    "created_at": """createdat createdtime createdutc tweetcreatedat tweetcreated postcreated
        publishedat postedat datetime timestamp createddate datecreated creationdate createtime
        createtimeiso publisheddate publishdate datepublished dateposted postdate posteddate
        commentdate reviewdate tweetdate datereceived datesubmitted submittedat date published
        created posted time at when day datum fecha 날짜 작성일 등록일 日期 日付 дата""",
    "author": """author authorusername userscreenname screenname username userusername handle
        authorhandle authorname authordisplayname authormetaname user nickname reviewer reviewername
        commenter customername fromname sender poster name authorid userid 작성자 닉네임""",
    "author_bio": """authorbio authordescription userdescription userbio twitterbio bio""",
    "author_followers": """authorfollowers followerscount followercount followers userfollowers
        userfollowerscount authorfollowerscount twitterfollowers xfollowers followersatposting""",
    "thread_id": "threadid conversationid conversationidstr linkid videoid postid",
    "thread_created_at": "threadcreatedat threadcreateddate",
    "parent_id": """parentid inreplytoid inreplytostatusidstr inreplytostatusid inreplytotweetid
        inresponsetotweetid replytoid parentcommentid""",
    "is_repost": "isrepost isretweet",
    "likes": """likes likecount likescount favoritecount favouritecount favouritescount favorites
        thumbsupcount upvotes diggcount twitterlikes xlikes""",
    "reposts": """reposts repostcount retweets retweetcount retweetscount shares sharecount
        sharescount twitterretweets xreposts""",
    "url": "url permalink permalinkurl posturl tweeturl commenturl reviewurl link",
}
NAMES = {role: tuple(names.split()) for role, names in _NAMES.items()}

_POST = "post|tweet|comment|review|message|feedback|complaint|response|status|mention"
# Names of one rank are equally likely to hold the posts.
_TEXT_RANKS = (
    "text",
    f"fulltext|rawcontent|textoriginal|({_POST})(text|body|content)|consumercomplaintnarrative",
    f"(customer|user)?({_POST}|content|body|verbatim|texte|texto|kommentar|commentaire|comentario"
    "|내용|댓글|리뷰|본문|评论|内容|本文|текст)s?",
    "caption|narrative|sentence|document|textdisplay",
)
_ALL = {name for names in NAMES.values() for name in names}


def plain(name: str) -> str:
    """A name without its case, spaces, punctuation and any note in brackets."""
    return re.sub(r"(?<=\w)\s*\(.*\)|[\W_]", "", name.casefold())


@lru_cache(4096)
def text_rank(name: str) -> int | None:
    """How surely a column of this name holds the posts, with 0 the surest."""
    name = plain(name)
    return next((rank for rank, names in enumerate(_TEXT_RANKS) if re.fullmatch(names, name)), None)


def is_known(name: str) -> bool:
    return len(name) < 60 and (plain(name) in _ALL or text_rank(name) is not None)
