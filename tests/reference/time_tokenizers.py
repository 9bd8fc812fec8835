"""Times Python's json and the `tokenizers` package on the work of `data_benchmark ready`.

python tests/reference/time_tokenizers.py FOLDER_OF_SQUAD_FILES MODEL_FOLDER
"""

import json
import sys
import time
from pathlib import Path

from tokenizers import Tokenizer

data, model = map(Path, sys.argv[1:])
tokenizer = Tokenizer.from_file(str(model / "tokenizer.json"))
tokenizer.no_padding()
tokenizer.enable_truncation(384, stride=128, strategy="only_second")

start = time.perf_counter()
articles = [article for file in sorted(data.iterdir()) for article in json.loads(file.read_bytes())["data"]]
pairs = [(qa["question"], p["context"]) for article in articles for p in article["paragraphs"] for qa in p["qas"]]
encodings = tokenizer.encode_batch(pairs)
seconds = time.perf_counter() - start
print(f"{len(pairs)} questions, {sum(1 + len(e.overflowing) for e in encodings)} windows: ready in {seconds:.3f} s")
