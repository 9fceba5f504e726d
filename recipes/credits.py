"""Who made each set that a shipped model sees, and on what terms."""

from typing import NamedTuple


class Credit(NamedTuple):
    by: str
    terms: str
    non_commercial: bool = False


_UNSTATED = "not stated"
_KAGGLE_NC = "CC BY-NC-SA 4.0 on Kaggle (unverified)"
_TWEETEVAL = "none of TweetEval's own; the source task's and Twitter's apply"
_SEMEVAL = "not stated; SemEval-2013 forbids redistributing tweets and labels; Twitter's apply"
_SUPPORT = Credit("Kaggle, Customer Support on Twitter (unlabelled)", "CC BY-NC-SA 4.0", True)
_WRITTEN = Credit("Written and labelled by a model for Hubbub, in `recipes/written`", "MIT")

CREDITS = {
    "written/english": _WRITTEN,
    "written/korean": _WRITTEN,
    "written/rivals": _WRITTEN,
    "korean/ko_food_absa": Credit("lydiahjchung/Korean-ABSA-Dataset, KSC 2021", _UNSTATED),
    "korean/ko_nsmc_pool": Credit("Reviewers' own stars; Lucy Park, NSMC", "CC0"),
    "language/tweetlid": Credit("Native speakers; Zubiaga et al. 2014", _UNSTATED),
    "opinion/babe_opinion": Credit("Spinde et al. 2021 (texts only)", "AGPL-3.0 (repository)"),
    "opinion/climate_news_opinion": Credit("Chris Bauch, Waterloo (texts only)", _UNSTATED),
    "opinion/crisislex_t26": Credit("Olteanu et al. 2015 (texts only)", "MIT (repository)"),
    "opinion/fact_opinion": Credit("Model-labelled posts from other sets", "as their sources"),
    "opinion/tweet_acts": Credit("Saha et al. 2019 (texts only)", "BSD-2-Clause (repository)"),
    "outcomes/bank_tweets_2020_2022": Credit("Koa et al. 2024 (unlabelled)", _UNSTATED),
    "reasons/banking77": Credit("PolyAI; Casanueva et al. 2020 (texts only)", "CC BY 4.0"),
    "sentiment/airline": Credit("CrowdFlower contributors, 2015", _KAGGLE_NC, True),
    "sentiment/apple": Credit("CrowdFlower contributors, 2014", _UNSTATED),
    "sentiment/complaints": Credit("Two annotators; Preotiuc-Pietro et al. 2019", _UNSTATED),
    "sentiment/dynasent": Credit("Five Turkers; Potts et al. 2021 (calibration)", "CC BY 4.0"),
    "sentiment/financial_news_tweets": Credit(
        "zeroshot/twitter-financial-news-sentiment", "MIT on its card (unverified)"
    ),
    "sentiment/goemotions": Credit("3 to 5 raters; Demszky et al. 2020", "Apache-2.0 (repository)"),
    "sentiment/gop_debate": Credit("CrowdFlower contributors, 2015", _KAGGLE_NC, True),
    "sentiment/self_driving": Credit("CrowdFlower (texts only)", _UNSTATED),
    "sentiment/sentistrength_twitter": Credit("Human coders; Thelwall et al. 2012", _UNSTATED),
    "sentiment/sxsw_brands": Credit("CrowdFlower, 2011 (texts only)", _UNSTATED),
    "sentiment/tweet_sentiment_extraction": Credit(
        "Figure Eight contributors, 2020", "CC BY 4.0 on Kaggle (unverified)"
    ),
    "sentiment/tweeteval_emotion": Credit("Crowd workers; Mohammad et al. 2018", _TWEETEVAL),
    "sentiment/tweeteval_irony": Credit("Van Hee et al. 2018 (texts only)", _TWEETEVAL),
    "sentiment/tweeteval_sentiment": Credit(
        "Crowd workers; Rosenthal et al. 2017, Barbieri et al. 2020", _SEMEVAL
    ),
    "sentiment/umsab": Credit(
        "Barbieri et al. 2022 (languages only)",
        "Apache-2.0 (repository); the source sets' and Twitter's apply",
    ),
    "sentiment/vader_ground_truth": Credit("20 Turkers; Hutto and Gilbert 2014", "MIT"),
    "targets/compsent19": Credit("Crowd workers; Panchenko et al. 2019", _UNSTATED),
    "targets/dong2014": Credit("Dong et al. 2014", _UNSTATED),
    "targets/mams": Credit("Jiang et al. 2019", "Apache-2.0 (repository)"),
    "targets/reddit_iphone_android": Credit("gnelsonpr6/nlp_subreddit (unlabelled)", _UNSTATED),
    "targets/semeval14_laptops": Credit("Pontiki et al. 2014", _UNSTATED),
    "targets/semeval14_restaurants": Credit("Pontiki et al. 2014", _UNSTATED),
    "targets/semeval_topic_5pt": Credit("Crowd workers; Nakov et al. 2016", _SEMEVAL),
    "unlabelled/pool_business_news": Credit("serenequacked/Information-Retrival", _UNSTATED),
    "unlabelled/pool_crisislex_t6": Credit("Olteanu et al. 2014", "MIT (repository)"),
    "unlabelled/pool_emoticon_tweets_2011": Credit("gkemmey/twitter_sentiment", _UNSTATED),
    "unlabelled/pool_reddit_2013": Credit("umbrae/reddit-top-2.5-million", "PDDL 1.0"),
    "unlabelled/pool_sentiment140": Credit("Go et al. 2009", "MIT (repository); data not stated"),
    "unlabelled/pool_support_brands": _SUPPORT,
    "unlabelled/pool_support_customers": _SUPPORT,
    "unlabelled/pool_tweeteval_emoji": Credit("Barbieri et al. 2018", _TWEETEVAL),
}
