"""Counts the translations in one of Outspan's cache files that equal those of Transformers' beam search.

compare_translations.py google/flan-t5-base ~/.cache/outspan/translations/X.jsonl "translate English to French: " 20
"""

import json
import random
import sys
from pathlib import Path

from transformers import AutoModelForSeq2SeqLM, AutoTokenizer


def main(name, cache, prompt, count):
    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModelForSeq2SeqLM.from_pretrained(name)
    entries = sorted(json.loads(line) for line in Path(cache).read_text().split("\n") if line)
    equal = 0
    for text, ours, *_ in random.Random(0).sample([entry for entry in entries if len(entry) > 1], int(count)):
        ids = tokenizer(prompt + text, return_tensors="pt").input_ids
        best = model.generate(
            ids,
            num_beams=4,
            max_new_tokens=2 * ids.shape[1] + 16,
            bad_words_ids=[[model.config.pad_token_id]],
            renormalize_logits=True,
        )[0]
        theirs = tokenizer.decode(best, skip_special_tokens=True, clean_up_tokenization_spaces=False).strip()
        equal += ours == theirs
        if ours != theirs:
            print(f"Outspan:      {ours}\nTransformers: {theirs}")
    print(f"{equal} of {count} are equal")


if __name__ == "__main__":
    main(*sys.argv[1:])
