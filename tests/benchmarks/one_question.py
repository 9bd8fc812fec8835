"""Times what a user waits for on one question: a loaded model's answer, an explanation, and `ask` from its start.

    python tests/benchmarks/one_question.py --outspan build/cpu/bin/outspan DATA

DATA is SQuAD JSON with at least 100,000 words of passages, which stand in for a book.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from faithfulness import Server

BOOK_WORDS = 100_000  # about 300 pages


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def report(name, times):
    print(f"{name}: {statistics.median(times):.3f} s, the median of {len(times)}; at worst {max(times):.3f} s")


def ask(options, question, text, *flags):
    """Gives the process's peak memory in MB."""
    with tempfile.NamedTemporaryFile("w", suffix=".txt", encoding="utf-8") as file:
        file.write(text)
        file.flush()
        command = [options.outspan, "ask", "--model", options.model, "--question", question, *flags, file.name]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"This failed: {command}")
    return usage.ru_maxrss // 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--outspan", required=True)
    parser.add_argument("--model", default="distilbert/distilbert-base-cased-distilled-squad")
    options = parser.parse_args()
    paragraphs = [each for article in json.loads(options.data.read_text())["data"] for each in article["paragraphs"]]
    question = paragraphs[0]["qas"][0]["question"]
    book, words = [], []
    for paragraph in paragraphs:
        if len(words) < BOOK_WORDS:
            book.append(paragraph["context"])
            words += paragraph["context"].split()

    def passage(number, length):
        return " ".join(words[number * length : (number + 1) * length])

    server = Server(options.outspan, options.model, candidates=5)
    server.ask(question, book[0])
    report("serve, 200 words", [seconds(lambda n=n: server.ask(question, passage(n, 200))) for n in range(11)])
    report(
        "explain, 280 words", [seconds(lambda n=n: server.ask(question, passage(n, 280), explain={})) for n in range(3)]
    )
    report("ask, 50 words", [seconds(lambda: ask(options, question, passage(0, 50))) for _ in range(5)])
    for flags in ([], ["--all"]):
        start = time.perf_counter()
        memory = ask(options, question, "\n\n".join(book), *flags)
        print("ask", *flags, f"on {len(words):,} words: {time.perf_counter() - start:.1f} s, {memory} MB")


if __name__ == "__main__":
    main()
