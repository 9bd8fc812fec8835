"""Compares `outspan tokenize` with the `tokenizers` package on every passage and question below a folder.

python tests/reference/compare_tokenizer.py build/cpu/bin/outspan DATA_FOLDER [MODEL...]

A model without tokenizer.json is compared with the one that Transformers makes from its other files.
"""

import argparse
import csv
import gzip
import json
import subprocess
import sys
import time
from pathlib import Path

from tokenizers import Tokenizer
from transformers import AutoTokenizer
from transformers.utils import cached_file

MODELS = [
    "distilbert/distilbert-base-uncased",
    "distilbert/distilbert-base-cased-distilled-squad",
    "deepset/roberta-base-squad2",
    "deepset/tinyroberta-squad2",
    "answerdotai/ModernBERT-base",
    "FacebookAI/xlm-roberta-base",
]
KEYS = ("context", "question")


def texts_in(value):
    if isinstance(value, dict):
        for key, child in value.items():
            if key in KEYS and isinstance(child, str):
                yield child
            elif key in ("data", "paragraphs", "qas"):
                yield from texts_in(child)
    elif isinstance(value, list):
        for child in value:
            yield from texts_in(child)


def read_texts(file):
    raw = file.read_bytes()
    text = (gzip.decompress(raw) if file.suffix == ".gz" else raw).decode("utf-8-sig")
    if file.suffix in (".csv", ".tsv"):
        rows = csv.DictReader(text.splitlines(keepends=True), delimiter="," if file.suffix == ".csv" else "\t")
        return [cell for row in rows for name, cell in row.items() if name.lower() in KEYS]
    lines = [line for line in text.split("\n") if line] if ".jsonl" in file.suffixes else [text]
    return list(texts_in([json.loads(line) for line in lines]))


def reference_of(model):
    try:
        return Tokenizer.from_file(cached_file(model, "tokenizer.json"))
    except OSError:
        return AutoTokenizer.from_pretrained(model).backend_tokenizer


def differing(program, model, texts):
    reference = reference_of(model)
    reference.no_truncation()
    reference.no_padding()
    lines = "".join(json.dumps(text) + "\n" for text in texts)
    command = [program, "tokenize", "--model", model]
    replies = subprocess.run(command, input=lines, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()
    seconds = 0
    for text, reply in zip(texts, replies, strict=True):
        started = time.process_time()
        expected = reference.encode(text, add_special_tokens=False)
        seconds += time.process_time() - started
        if json.loads(reply) != {"ids": expected.ids, "offsets": [list(pair) for pair in expected.offsets]}:
            yield text
    print(f"{model}: the package took {seconds:.2f} s of processor time")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program")
    parser.add_argument("data", type=Path)
    parser.add_argument("models", nargs="*", default=MODELS)
    args = parser.parse_args()
    texts = sorted({text for file in args.data.rglob("*") if file.is_file() for text in read_texts(file)})
    faults = 0
    for model in args.models:
        wrong = list(differing(args.program, model, texts))
        print(f"{model}: {len(wrong)} of {len(texts)} distinct texts differ", *map(ascii, wrong[:3]), sep="\n  ")
        faults += len(wrong)
    return 1 if faults or not texts else 0


if __name__ == "__main__":
    sys.exit(main())
