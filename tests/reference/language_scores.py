"""Each language's scores by Python's own string rules, as MLQA, JSQuAD and KorQuAD define them.

python3 tests/reference/language_scores.py                      writes tests/fixtures/scores/languages.json
python3 tests/reference/language_scores.py OUTSPAN DATA CODE    compares `score` with this on SQuAD-form data
"""

import json
import random
import re
import string
import subprocess
import sys
import tempfile
import unicodedata
from collections import Counter
from pathlib import Path

ARTICLES = {
    "en": "a an the",
    "es": "el la los las un una unos unas",
    "de": "der die das den dem des ein eine einen einem eines einer",
    "vi": "cái chiếc của là những",
}
WORDS = {
    "ar": "النهر نهر مال ال والكتاب كِتاب ، ؟",
    "de": "Mühle STRASSE Straße an dieser Die",
    "en": "mill another don't The",
    "es": "río ¿ ¡ ella LA lá",
    "hi": "नदी पुल है । ॥ a",
    "ja": "川 の 北側 パン ・ 。 。 。 、 「 Ａ the",
    "ko": "북쪽 에 사계 《 》 〈 〉 < > ' ‘ ’ 「 · the",
    "vi": "sông làng Những la\u0300",
    "zh": "河 北岸 Leaf 3000 。 《 》 ， 㐀 \u9fa6 〇 the",
}
MARKS = [*" " * 8, *'\n\u00a0\u3000.-_()"$+€“„–…°']


def normalize(text, code):
    text = text.lower()
    if code == "ja":
        text = re.sub(r"。+\Z", "", text)
    elif code == "ko":
        text = re.sub("['\"‘’()<>〈〉《》]", " ", text).translate(str.maketrans("", "", string.punctuation))
    else:
        text = "".join(c for c in text if c not in string.punctuation and unicodedata.category(c)[0] != "P")
    if code in ARTICLES:
        text = re.sub(rf"\b(?:{'|'.join(ARTICLES[code].split())})\b", " ", text)
    if code == "ar":
        text = text.replace("ال", " ")
    if code == "zh":
        text = re.sub("[\u4e00-\u9fa5]", r" \g<0> ", text)
    return " ".join(text.split())


def units(text, code):
    normal = normalize(text, code)
    return Counter({"ja": normal, "ko": normal.replace(" ", "")}.get(code, normal.split()))


def f1(gold, answer, code):
    wanted, given = units(gold, code), units(answer, code)
    if not wanted and not given:
        return int(code == "ja")
    return 2 * (wanted & given).total() / (wanted.total() + given.total())


def exact(gold, answer, code):
    return normalize(gold, code) == normalize(answer, code)


def write_fixture():
    draw = random.Random(0)
    blocks = []
    for code, words in WORDS.items():
        articles = ARTICLES.get(code, "").split()
        pieces = 2 * words.split() + articles + MARKS
        pairs = [(words.split()[0], " ".join([*articles, words]))]
        for _ in range(40):
            gold = draw.choices(pieces, k=draw.randint(1, 9))
            pairs.append(("".join(gold), "".join(p if draw.random() < 0.8 else draw.choice(pieces) for p in gold)))
        rows = [[g, a, normalize(a, code), exact(g, a, code), round(f1(g, a, code), 6)] for g, a in pairs]
        blocks.append(f'"{code}": [\n' + ",\n".join(json.dumps(row, ensure_ascii=False) for row in rows) + "\n]")
    target = Path(__file__).parent.parent / "fixtures/scores/languages.json"
    target.write_text("{\n" + ",\n".join(blocks) + "\n}\n", encoding="utf-8")


def compare(program, data, code):
    """Answers each question with its gold span, each end moved by a few characters."""
    draw = random.Random(0)
    answers, scores = {}, []
    for article in json.loads(Path(data).read_text(encoding="utf-8"))["data"]:
        for paragraph in article["paragraphs"]:
            for question in paragraph["qas"]:
                first = question["answers"][0]
                start = max(0, first["answer_start"] + draw.choice([0, 0, -4, -1, 2]))
                end = first["answer_start"] + len(first["text"]) + draw.choice([0, 0, -2, 1, 5])
                answer = answers[question["id"]] = paragraph["context"][start:end]
                golds = [gold["text"] for gold in question["answers"]]
                scores.append([max(metric(gold, answer, code) for gold in golds) for metric in (exact, f1)])
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(answers, file)
        file.flush()
        command = [program, "score", data, "--predictions", file.name, "--language", code, "--json"]
        printed = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    expected = [100 * sum(column) / len(scores) for column in zip(*scores, strict=True)]
    print(f"{len(scores)} questions: EM {printed['em']} and F1 {printed['f1']}; the reference gives {expected}")
    return abs(printed["em"] - expected[0]) < 1e-9 and abs(printed["f1"] - expected[1]) < 1e-9


if __name__ == "__main__":
    if len(sys.argv) == 1:
        write_fixture()
    else:
        sys.exit(0 if compare(*sys.argv[1:]) else 1)
