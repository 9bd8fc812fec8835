"""Writes tests/fixtures/scores/pairs.json: SQuAD's scores, by Python's own string rules, for awkward text.

Run: python3 tests/reference/squad_scores.py
"""

import json
import random
import re
import string
from collections import Counter
from pathlib import Path

PIECES = [
    *["a", "an", "the", "The", "THE", "another", "cat", "cat", "Cat", "dog", "1,000", "U.S.", "don't", "a_b"],
    *[" ", " ", " ", " ", "  ", "\t", "\r\n", "\u00a0", "\u2009", "\u3000", "\x1f", "\x85", "\u200b"],
    *[".", "-", "(", '"', "\u2019", "\u201c", "\u2013", "\u00bf", "\u20ac", "\U0001f600"],
    *["\u00e9", "e\u0301", "\u00c9COLE", "\u0130", "\u039f\u0394\u039f\u03a3", "\u1e9e", "\u00bd", "\u00b2", "\u6771"],
]


def normalize(text):
    bare = "".join(letter for letter in text.lower() if letter not in string.punctuation)
    return " ".join(re.sub(r"\b(a|an|the)\b", " ", bare).split())


def f1(gold, answer):
    gold_words, answer_words = normalize(gold).split(), normalize(answer).split()
    shared = sum((Counter(gold_words) & Counter(answer_words)).values())
    if shared == 0:
        return 0
    precision, recall = shared / len(answer_words), shared / len(gold_words)
    return 2 * precision * recall / (precision + recall)


def main():
    draw = random.Random(0)
    lines = []
    for _ in range(250):
        pieces = draw.choices(PIECES, k=draw.randint(1, 9))
        gold = "".join(pieces)
        answer = "".join(piece if draw.random() < 0.8 else draw.choice(PIECES) for piece in pieces)
        exact = normalize(gold) == normalize(answer)
        lines.append(json.dumps([gold, answer, normalize(answer), exact, round(f1(gold, answer), 6)]))
    target = Path(__file__).parent.parent / "fixtures/scores/pairs.json"
    target.write_text("[\n" + ",\n".join(lines) + "\n]\n")


if __name__ == "__main__":
    main()
