"""Writes tests/fixtures/wordpiece: small tokenizers, and what the `tokenizers` package makes of awkward texts."""

import json
import random
import string
from pathlib import Path

from tokenizers import AddedToken, BertWordPieceTokenizer

LETTERS = string.ascii_letters + "01éÉσςΣαßıかがᄒ\u1161\u11ab한\u0301\u0307"
WORDS = [
    "the",
    "cafe",
    "café",
    "Café",
    "un",
    "##able",
    "##believ",
    "play",
    "##ing",
    "中",
    "国",
    "豈",
    "—",
    "“",
    "¿",
    "€",
]
PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *string.punctuation, *WORDS, *LETTERS]
PIECES += ["##" + letter for letter in LETTERS]

TEXTS = [
    "",
    " \t\r\n",
    "The unbelievable Café, playing.",
    "cafe\u0301 CAFÉ ca\u00adfé",
    "a\u0000b\ufffdc\u200bd\ue000e\u0085f\u000bg",
    "a\u00a0b\u2028c\u3000d\r\n\r\ne",
    "中国a中\uf900 がか 한",
    "🚲 the🚲 a\U0001f468\u200d\U0001f469",
    "a[MASK]b [mask] [SEP][CLS] [[UNK]]",
    "$1+1^a €1 a—b “a” ¿a? a≠b",
    "İı ΣΑΣ Straße",
    "a" * 100 + " " + "a" * 101 + " " + "é" * 100,
    "##able un##able",
    "COVID covid xCovidy <e> <E>",
]


def main():
    draw = random.Random(1)
    parts = [*LETTERS[40:], *"  .,#\n\u200b🚲İ中", "[SEP]", "the", "playing", "covid"]
    texts = TEXTS + ["".join(draw.choices(parts, k=10)) for _ in range(25)]
    root = Path(__file__).resolve().parent.parent / "fixtures" / "wordpiece"
    for name, lowercase, strip_accents in [("uncased", True, None), ("cased", False, None), ("accents", True, False)]:
        vocabulary = {piece: index for index, piece in enumerate(PIECES)}
        tokenizer = BertWordPieceTokenizer(vocabulary, lowercase=lowercase, strip_accents=strip_accents)
        tokenizer.add_tokens([AddedToken("Covid", normalized=True), AddedToken("<e>", normalized=False)])
        lines = []
        for text in texts:
            encoded = tokenizer.encode(text, add_special_tokens=False)
            lines.append(json.dumps([text, encoded.ids, encoded.offsets], separators=(",", ":")))
        tokenizer.enable_truncation(4)  # stored in the file, and to be ignored
        (root / name).mkdir(parents=True, exist_ok=True)
        tokenizer.save(str(root / name / "tokenizer.json"), pretty=False)
        (root / name / "expected.json").write_text("[\n" + ",\n".join(lines) + "\n]\n")


if __name__ == "__main__":
    main()
