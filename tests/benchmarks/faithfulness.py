"""Measures how faithful explanations are: deletes the tenth of the words that each ranks highest, and asks again.

    python tests/benchmarks/faithfulness.py --outspan build/cpu/bin/outspan DATA...

DATA is SQuAD JSON. Integrated gradients are Outspan's own. Occlusion, which deletes one word at a time, goes through
the same server. Only questions whose passage has at most --words words are drawn, since occlusion is slow.
"""

import argparse
import json
import random
import statistics
import subprocess
import time
from pathlib import Path


class Server:
    def __init__(self, program, model, candidates=400):
        command = [program, "serve", "--model", model, "--candidates", str(candidates)]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")

    def ask(self, question, passage, **more):
        line = {"id": 0, "question": question, "passage": passage, **more}
        print(json.dumps(line), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def probability(self, texts, answer, deleted):
        """Of the answer's span, once these words are gone."""
        kept = {side: list(text) for side, text in texts.items()}
        for side, word in deleted:
            kept[side][word["start"] : word["end"]] = [""] * (word["end"] - word["start"])
        start, end = (len("".join(kept["passage"][: answer[edge]])) for edge in ("start", "end"))
        found = self.ask("".join(kept["question"]), "".join(kept["passage"])).get("answers", [])
        return sum(each["probability"] for each in found if (each["start"], each["end"]) == (start, end))


def measure(server, texts, shuffler):
    began = time.perf_counter()
    explained = server.ask(**texts, explain={})
    row = {"gradients, seconds": time.perf_counter() - began}
    answer = explained["answer"]
    # Deleting the answer itself would prove nothing.
    words = [("question", word) for word in explained["question"]]
    words += [
        ("passage", w) for w in explained["passage"] if w["end"] <= answer["start"] or w["start"] >= answer["end"]
    ]
    began = time.perf_counter()
    occluded = sorted(words, key=lambda word: server.probability(texts, answer, [word]))
    row["occlusion, seconds"] = time.perf_counter() - began
    rankings = {
        "nothing": [],
        "random": shuffler.sample(words, len(words)),
        "gradients": sorted(words, key=lambda word: -word[1]["weight"]),
        "occlusion": occluded,
    }
    tenth = max(1, round(len(words) / 10))
    return row | {name: server.probability(texts, answer, ranked[:tenth]) for name, ranked in rankings.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, nargs="+")
    parser.add_argument("--outspan", required=True)
    parser.add_argument("--model", default="distilbert/distilbert-base-cased-distilled-squad")
    parser.add_argument("--questions", type=int, default=15, help="from each file")
    parser.add_argument("--words", type=int, default=90)
    options = parser.parse_args()
    server, shuffler, rows = Server(options.outspan, options.model), random.Random(0), []
    server.ask("Who?", "Nobody.")
    for file in options.data:
        short = [
            {"question": question["question"], "passage": paragraph["context"]}
            for article in json.loads(file.read_text())["data"]
            for paragraph in article["paragraphs"]
            for question in paragraph["qas"]
            if len(paragraph["context"].split()) <= options.words
        ]
        rows += [measure(server, texts, shuffler) for texts in shuffler.sample(short, options.questions)]
    for name in rows[0]:
        values = [row[name] for row in rows]
        error = statistics.stdev(values) / len(values) ** 0.5
        print(f"{name}: {statistics.mean(values):.3f} ± {error:.3f}, over {len(values)} questions")


if __name__ == "__main__":
    main()
