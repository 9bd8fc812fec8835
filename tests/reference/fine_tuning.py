"""Fine-tunes an encoder with Transformers, to set beside what Outspan learns from the same data and settings.

Run: python tests/reference/fine_tuning.py MODEL SQUAD_JSON FOLDER SEED   (needs torch, transformers and a GPU)

It matches `outspan train --epochs 2 --lr 1e-4 --warmup 0.1 --decay linear --clip 1`, in bf16.
"""

import json
import sys
from pathlib import Path

import torch
import transformers

EPOCHS, RATE, BATCH = 2, 1e-4, 16


def labelled_windows(tokenizer, file):
    """A window that lacks the answer points at its first token."""
    for article in json.loads(file.read_text())["data"]:
        for paragraph in article["paragraphs"]:
            for question in paragraph["qas"]:
                answer = question["answers"][0]
                ends = answer["answer_start"], answer["answer_start"] + len(answer["text"]) - 1
                cut = {"truncation": "only_second", "max_length": 384, "stride": 128, "return_overflowing_tokens": True}
                windows = tokenizer(question["question"], paragraph["context"], **cut)
                for index in range(len(windows["input_ids"])):
                    tokens = [windows.char_to_token(index, end, sequence_index=1) for end in ends]
                    first, last = (0, 0) if None in tokens else tokens
                    inputs = {name: windows[name][index] for name in tokenizer.model_input_names}
                    yield inputs | {"start_positions": first, "end_positions": last}


def main(name, file, folder, seed):
    torch.manual_seed(int(seed))
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    model = transformers.AutoModelForQuestionAnswering.from_pretrained(name).cuda().train()
    windows = list(labelled_windows(tokenizer, Path(file)))
    collate = transformers.DataCollatorWithPadding(tokenizer)
    batches = torch.utils.data.DataLoader(windows, BATCH, shuffle=True, collate_fn=collate)
    optimizer = torch.optim.AdamW(model.parameters(), RATE, eps=1e-6, weight_decay=0, fused=True)
    updates = EPOCHS * len(batches)
    schedule = transformers.get_linear_schedule_with_warmup(optimizer, round(0.1 * updates), updates)
    for _ in range(EPOCHS):
        for batch in batches:
            with torch.autocast("cuda", torch.bfloat16):
                loss = model(**batch.to("cuda")).loss
            loss.backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)


if __name__ == "__main__":
    main(*sys.argv[1:])
