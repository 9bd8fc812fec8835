"""Compares `outspan tokenize` with the `tokenizers` package on every passage and question below a folder.

python tests/reference/compare_tokenizer.py build/cpu/bin/outspan DATA_FOLDER
"""

import argparse
import csv
import gzip
import json
import subprocess
import sys
from pathlib import Path

from tokenizers import Tokenizer

MODELS = ["distilbert/distilbert-base-uncased", "distilbert/distilbert-base-cased-distilled-squad"]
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


def differing(program, model, texts):
    reference = Tokenizer.from_pretrained(model)
    reference.no_truncation()
    reference.no_padding()
    lines = "".join(json.dumps(text) + "\n" for text in texts)
    command = [program, "tokenize", "--model", model]
    replies = subprocess.run(command, input=lines, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()
    for text, reply in zip(texts, replies, strict=True):
        expected = reference.encode(text, add_special_tokens=False)
        if json.loads(reply) != {"ids": expected.ids, "offsets": [list(pair) for pair in expected.offsets]}:
            yield text


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program")
    parser.add_argument("data", type=Path)
    args = parser.parse_args()
    texts = sorted({text for file in args.data.rglob("*") if file.is_file() for text in read_texts(file)})
    faults = 0
    for model in MODELS:
        wrong = list(differing(args.program, model, texts))
        print(f"{model}: {len(wrong)} of {len(texts)} distinct texts differ", *map(ascii, wrong[:3]), sep="\n  ")
        faults += len(wrong)
    return 1 if faults or not texts else 0


if __name__ == "__main__":
    sys.exit(main())
