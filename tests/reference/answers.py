"""Checks `outspan predict` against Transformers in fp32, and that Transformers loads the model whole.

    python tests/reference/answers.py --outspan build/cpu/bin/outspan --model MODEL DATA

Needs torch and transformers. DATA is SQuAD JSON, or a folder of it. Fails unless 99% of the answers are equal.
"""

import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path

import torch
import transformers

LENGTH, OVERLAP, LONGEST_ANSWER = 384, 128, 30


@torch.inference_mode()
def answer(model, tokenizer, question, passage):
    """The span with the best sum of logits in any window."""
    pair = tokenizer(question, "a")
    asked = [at for at, part in enumerate(pair.sequence_ids()) if part == 0]
    between = pair["input_ids"][asked[-1] + 1 : pair.sequence_ids().index(1)]
    head = [*pair["input_ids"][: asked[:64][-1] + 1], *between]
    read = tokenizer(passage, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
    room = LENGTH - len(head) - 1
    spans = []
    for first in range(0, max(len(read["input_ids"]) - OVERLAP, 1), room - OVERLAP):
        body = read["input_ids"][first : first + room]
        inputs = {"input_ids": torch.tensor([[*head, *body, tokenizer.sep_token_id]])}
        if "token_type_ids" in pair and getattr(model.config, "type_vocab_size", 0) > 1:
            inputs["token_type_ids"] = torch.tensor([[0] * len(head) + pair["token_type_ids"][-1:] * (len(body) + 1)])
        output = model(**inputs)
        sums = output.start_logits[0, len(head) : -1, None] + output.end_logits[0, None, len(head) : -1]
        sums[torch.ones_like(sums).triu().tril(LONGEST_ANSWER - 1) == 0] = -torch.inf
        start, end = divmod(int(sums.argmax()), len(body))
        offsets = read["offset_mapping"][first:]
        spans.append((float(sums.max()), passage[offsets[start][0] : offsets[end][1]].strip()))
    return max(spans)[1]


def count_different(outspan, name, data):
    """Prints the answers that differ. Gives their number, and that of all."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "answers.json"
        command = [outspan, "predict", "--model", name, data, "-o", file]
        subprocess.run(command, env={**os.environ, "OUTSPAN_PRECISION": "fp32"}, check=True)
        ours = json.loads(file.read_text())
    model, loading = transformers.AutoModelForQuestionAnswering.from_pretrained(
        name, dtype=torch.float32, output_loading_info=True
    )
    if loading["missing_keys"]:
        raise SystemExit(f"Transformers misses {loading['missing_keys']}.")
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    theirs = {
        question["id"]: answer(model.eval(), tokenizer, question["question"], paragraph["context"])
        for file in (sorted(data.iterdir()) if data.is_dir() else [data])
        for article in json.loads(file.read_text())["data"]
        for paragraph in article["paragraphs"]
        for question in paragraph["qas"]
    }
    different = [key for key in theirs if ours[key] != theirs[key]]
    for key in different:
        print(f"{key}: {ours[key]!r}, but Transformers says {theirs[key]!r}")
    print(f"{len(theirs) - len(different)} of {len(theirs)} answers are equal.")
    return len(different), len(theirs)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--outspan", required=True)
    parser.add_argument("--model", default="distilbert/distilbert-base-cased-distilled-squad")
    options = parser.parse_args()
    different, total = count_different(options.outspan, options.model, options.data)
    raise SystemExit(different > 0.01 * total)


if __name__ == "__main__":
    main()
