"""Checks `outspan predict` against Transformers in fp32, and that Transformers loads the model whole.

    python tests/reference/answers.py --outspan build/cpu/bin/outspan --model MODEL DATA

Needs torch and transformers. DATA is SQuAD JSON, or a folder of it. Fails unless 99% of the answers are equal.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

import torch
import transformers

LENGTH, OVERLAP, LONGEST_ANSWER = 384, 128, 30


@torch.inference_mode()
def answer(model, tokenizer, question, passage):
    """The span with the best sum of logits in any window."""
    asked = tokenizer(question, add_special_tokens=False)["input_ids"][:64]
    head = [tokenizer.cls_token_id, *asked, tokenizer.sep_token_id]
    read = tokenizer(passage, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
    room = LENGTH - len(head) - 1
    spans = []
    for first in range(0, max(len(read["input_ids"]) - OVERLAP, 1), room - OVERLAP):
        body = read["input_ids"][first : first + room]
        inputs = {"input_ids": torch.tensor([[*head, *body, tokenizer.sep_token_id]])}
        if model.config.model_type == "bert":
            inputs["token_type_ids"] = torch.tensor([[0] * len(head) + [1] * (len(body) + 1)])
        output = model(**inputs)
        sums = output.start_logits[0, len(head) : -1, None] + output.end_logits[0, None, len(head) : -1]
        sums[torch.ones_like(sums).triu().tril(LONGEST_ANSWER - 1) == 0] = -torch.inf
        start, end = divmod(int(sums.argmax()), len(body))
        offsets = read["offset_mapping"][first:]
        spans.append((float(sums.max()), passage[offsets[start][0] : offsets[end][1]]))
    return max(spans)[1]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--outspan", required=True)
    parser.add_argument("--model", default="distilbert/distilbert-base-cased-distilled-squad")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "answers.json"
        subprocess.run([options.outspan, "predict", "--model", options.model, options.data, "-o", file], check=True)
        ours = json.loads(file.read_text())
    model, loading = transformers.AutoModelForQuestionAnswering.from_pretrained(options.model, output_loading_info=True)
    if loading["missing_keys"]:
        raise SystemExit(f"Transformers misses {loading['missing_keys']}.")
    tokenizer = transformers.AutoTokenizer.from_pretrained(options.model)
    theirs = {
        question["id"]: answer(model.eval(), tokenizer, question["question"], paragraph["context"])
        for file in (sorted(options.data.iterdir()) if options.data.is_dir() else [options.data])
        for article in json.loads(file.read_text())["data"]
        for paragraph in article["paragraphs"]
        for question in paragraph["qas"]
    }
    different = [key for key in theirs if ours[key] != theirs[key]]
    for key in different:
        print(f"{key}: {ours[key]!r}, but Transformers says {theirs[key]!r}")
    print(f"{len(theirs) - len(different)} of {len(theirs)} answers are equal.")
    raise SystemExit(len(different) > 0.01 * len(theirs))


if __name__ == "__main__":
    main()
