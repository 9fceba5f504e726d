"""Measure and draw the README's chart of accuracy against speed: `python -m benchmarks.chart`."""

import math
from collections.abc import Iterator
from pathlib import Path

import hubbub
from benchmarks import peers
from benchmarks.common import print_table, rows
from benchmarks.quality import score
from benchmarks.speed import rate

PICTURE = Path(__file__).parents[1] / "docs" / "accuracy-speed.svg"
WIDTH, HEIGHT, LEFT, BOTTOM = 720, 340, 64, 290
RECALLS = (0.45, 0.5, 0.55, 0.6, 0.65, 0.7, 0.75)
INK, GRID, OURS = "#5d6573", "#eceef1", "#16968a"


def measure() -> Iterator[tuple[str, float, float]]:
    test = rows("sentiment/tweeteval_sentiment", "test")
    texts = test["text"].to_list()
    tools = {
        "Hubbub fast": lambda texts: hubbub.label(texts, model="fast")["sentiment"],
        "Hubbub accurate": lambda texts: hubbub.label(texts)["sentiment"],
        "fastText": peers.fasttext_on_all_cores(),
        "VADER": peers.vader(),
        "TextBlob": peers.textblob,
    }
    for name, label in tools.items():
        speed = rate(label, texts, repeats=5 if "fast" in name else 1)
        yield name, score(test["label"], label(texts), "macro_recall"), speed
    # Its published answers, and the speed of the same architecture.
    published = score(test["label"], test["tweeteval_prediction"], "macro_recall")
    yield "Twitter RoBERTa", published, rate(peers.roberta(32), texts[::48])


def x(speed: float) -> float:
    return round(LEFT + (math.log10(speed) - 1) * 118, 1)


def y(recall: float) -> float:
    return round(BOTTOM - (recall - RECALLS[0]) * 880, 1)


def text(at: float, height: float, words: str, more: str = "") -> str:
    return f'<text x="{at}" y="{height}" {more}>{words}</text>'


def shapes(points: list[tuple[str, float, float]]) -> Iterator[str]:
    yield '<rect width="100%" height="100%" fill="white"/>'
    for recall in RECALLS:
        yield f'<path d="M{LEFT} {y(recall)}H{WIDTH - 20}" stroke="{GRID}"/>'
        yield text(LEFT - 24, y(recall) + 4, f"{recall:.2f}")
    for power in range(1, 7):
        yield text(x(10**power), BOTTOM + 18, f"{10**power:,}")
    yield text(WIDTH / 2, HEIGHT - 10, "tweets a second, on two cores")
    yield text(-HEIGHT / 2 + 10, 14, "macro recall, TweetEval test", 'transform="rotate(-90)"')
    for name, recall, speed in points:
        look = f'fill="{OURS}" font-weight="bold"' if name.startswith("Hubbub") else ""
        yield f'<circle cx="{x(speed)}" cy="{y(recall)}" r="6" {look}/>'
        yield text(x(speed), y(recall) + 22, name, look)


def main() -> None:
    points = list(measure())
    print_table(["TweetEval test", "macro recall", "tweets/s"], points)
    look = f'font-family="system-ui, sans-serif" font-size="13" text-anchor="middle" fill="{INK}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" {look}>'
    PICTURE.write_text("\n".join([opening, *shapes(points), "</svg>\n"]), encoding="utf-8")


if __name__ == "__main__":
    main()
