"""Times Outspan, Transformers and the device's matrix products in turn, on the same windows, and prints a table.

    python tests/benchmarks/speed.py --outspan build/cpu/bin/outspan DATA

Needs torch and transformers. DATA is SQuAD JSON, or a folder of it. Speeds count real tokens, with dropout on.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import torch
import transformers

BATCH, LENGTH, OVERLAP = 16, 384, 128
KEEP_MEMORY = {"MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": str(2**33)}
# Each set-up adds to the one before.
PEERS = {
    "papers": "Transformers, padded to 384 as in the papers",
    "dynamic": "with SDPA, fused AdamW and dynamic padding",
    "tuned": "also sorted by length, and malloc keeping its memory",
    "compiled": "also under torch.compile",
}


def windows_of(tokenizer, paragraph):
    passage, question = paragraph["context"], paragraph["qas"][0]["question"]
    asked = tokenizer(question, add_special_tokens=False)["input_ids"][:64]
    read = tokenizer(passage, add_special_tokens=False, verbose=False)["input_ids"]
    room = LENGTH - len(asked) - 3
    starts = range(0, max(len(read) - OVERLAP, 1), room - OVERLAP)
    cls, sep = tokenizer.cls_token_id, tokenizer.sep_token_id
    return [[cls, *asked, sep, *read[start : start + room], sep] for start in starts]


def draw_sample(data, tokenizer, count):
    """Seeded questions that have `count` windows together."""
    files = sorted(data.iterdir()) if data.is_dir() else [data]
    paragraphs = [
        {"context": paragraph["context"], "qas": [question]}
        for file in files
        for article in json.loads(file.read_text())["data"]
        for paragraph in article["paragraphs"]
        for question in paragraph["qas"]
    ]
    random.Random(0).shuffle(paragraphs)
    chosen, windows = [], []
    for paragraph in paragraphs:
        own = windows_of(tokenizer, paragraph)
        if len(windows) + len(own) <= count:
            chosen.append(paragraph)
            windows += own
        if len(windows) == count:
            return {"data": [{"title": "sample", "paragraphs": chosen}]}, windows
    raise SystemExit(f"{data} has fewer than {count} windows; lower --updates.")


def seconds(device, work):
    if device != "cpu":
        torch.cuda.synchronize()
    start = time.perf_counter()
    work()
    if device != "cpu":
        torch.cuda.synchronize()
    return time.perf_counter() - start


def time_peer(job):
    """Runs in a process of its own, since malloc reads its settings at the start."""
    setup, device, mlm = job["setup"], job["device"], job["method"] == "mlm"
    windows = job["windows"]
    random.Random(0).shuffle(windows)
    if setup in ("tuned", "compiled"):
        windows.sort(key=len)
    kind = transformers.AutoModelForMaskedLM if mlm else transformers.AutoModelForQuestionAnswering
    model = kind.from_pretrained(job["model"], attn_implementation="eager" if setup == "papers" else "sdpa").to(device)
    optimizer = torch.optim.AdamW(model.parameters(), 3e-5, eps=1e-6, weight_decay=0, fused=setup != "papers")
    forward = torch.compile(model, dynamic=True) if setup == "compiled" else model
    precision = torch.autocast(torch.device(device).type, torch.bfloat16, enabled=job["precision"] == "bf16")

    def inputs(rows):
        width = LENGTH if setup == "papers" else max(map(len, rows))
        ids = torch.tensor([row + [0] * (width - len(row)) for row in rows], device=device)
        return {"input_ids": ids, "attention_mask": (ids != 0).long()}

    def update(batch):
        ids = batch["input_ids"]
        if mlm:
            labels = {"labels": ids.masked_fill((torch.rand(ids.shape, device=device) > 0.15) | (ids == 0), -100)}
        else:
            labels = {"start_positions": ids[:, 0] * 0, "end_positions": ids[:, 0] * 0}
        with precision:
            loss = forward(**batch, **labels).loss
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()

    def predict(batch):
        with torch.inference_mode(), precision:
            forward(**batch)

    def speed(step):
        # A CPU gains from a whole batch of warming up only if it keeps the memory; a GPU wants every shape.
        for batch in batches if device != "cpu" else [batches[-1] if setup == "tuned" else inputs(windows[:1])]:
            step(batch)
        return sum(map(len, windows)) / seconds(device, lambda: [step(batch) for batch in batches])

    batches = [inputs(windows[first : first + BATCH]) for first in range(0, len(windows), BATCH)]
    model.train()
    train = speed(update)
    model.eval()
    return train, None if mlm else speed(predict)


def time_ceiling(job):
    """The speed if the model's products, and nothing else, ran at the best rate that the device shows."""
    config = transformers.AutoConfig.from_pretrained(job["model"])
    width, device = config.hidden_size, job["device"]
    inner = getattr(config, "hidden_dim", None) or config.intermediate_size
    dtype = torch.bfloat16 if job["precision"] == "bf16" else torch.float32
    products = [torch.nn.functional.linear]
    if device == "cpu":
        products.append(lambda x, w: torch.ops.mkldnn._linear_pointwise(x, w, None, "none", [], ""))
    rate = 0
    for rows in (512, 2048) if device == "cpu" else (16384,):
        x, w = torch.randn(rows, width).to(device, dtype), torch.randn(inner, width).to(device, dtype)
        for product in products:
            times = [seconds(device, lambda f=product, x=x, w=w: f(x, w)) for _ in range(9)]
            rate = max(rate, 2 * rows * width * inner / statistics.median(times))
    lengths = [len(window) for window in job["windows"]]
    seen = sum(length**2 for length in lengths) / sum(lengths)
    forward = config.num_hidden_layers * (8 * width**2 + 4 * width * inner + 4 * width * seen)
    print(f"{job['precision']} products: {rate / 1e9:.0f} GFLOP/s", file=sys.stderr)
    return rate / (3 * forward), rate / forward


def run_outspan(program, job, sample, updates):
    command = [program, "bench", "--json", sample, "--model", job["model"], "--device", job["device"]]
    command += ["--method", job["method"], "--updates", str(updates), "--questions", "1000000"]
    environment = os.environ | {"OUTSPAN_PRECISION": job["precision"]}
    speed = json.loads(subprocess.run(command, env=environment, check=True, stdout=subprocess.PIPE).stdout)
    print(f"{speed['device']}: {speed['memory_bytes'] / 1e9:.1f} GB", file=sys.stderr)
    return speed["train_tokens_per_s"], None if job["method"] == "mlm" else speed["predict_tokens_per_s"]


def run_apart(job):
    environment = os.environ | ({} if job["setup"] in ("papers", "dynamic") else KEEP_MEMORY)
    done = subprocess.run(
        [sys.executable, __file__, "--job"],
        input=json.dumps(job).encode(),
        env=environment,
        check=True,
        stdout=subprocess.PIPE,
    )
    return json.loads(done.stdout)


def cell(values):
    if values[0] is None:
        return ""
    spread = f" ({min(values):,.0f} to {max(values):,.0f})" if len(values) > 1 else ""
    return f"{statistics.median(values):,.0f}{spread}"


def main():
    names = PEERS | {"outspan": "**Outspan**", "ceiling": "Matrix-product ceiling"}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--outspan", required=True)
    parser.add_argument("--model", default="distilbert/distilbert-base-cased-distilled-squad")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--method", choices=["qa", "mlm"], default="qa")
    parser.add_argument("--precisions", nargs="+", choices=["fp32", "bf16"], default=["fp32", "bf16"])
    parser.add_argument("--setups", nargs="+", choices=names, default=[name for name in names if name != "compiled"])
    parser.add_argument("--updates", type=int, default=3)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()

    tokenizer = transformers.AutoTokenizer.from_pretrained(options.model)
    document, windows = draw_sample(options.data, tokenizer, BATCH * options.updates)
    results = {(precision, setup): [] for precision in options.precisions for setup in options.setups}
    with tempfile.NamedTemporaryFile("w", suffix=".json") as sample:
        json.dump(document, sample)
        sample.flush()
        for precision, setup in list(results) * options.repeats:
            job = {key: getattr(options, key) for key in ("model", "device", "method")}
            job |= {"setup": setup, "precision": precision, "windows": windows}
            ours = setup == "outspan"
            speeds = run_outspan(options.outspan, job, sample.name, options.updates) if ours else run_apart(job)
            results[precision, setup].append(speeds)
            print(precision, setup, speeds, file=sys.stderr)
    print(f"{len(windows)} windows, {sum(map(len, windows))} tokens\n\n| Tokens/s | Precision | Train | Predict |")
    print("|---|---|--:|--:|")
    for (precision, setup), runs in results.items():
        print(f"| {names[setup]} | {precision} |", " | ".join(map(cell, zip(*runs, strict=True))), "|")


if __name__ == "__main__":
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    if sys.argv[1:] == ["--job"]:
        given = json.load(sys.stdin)
        print(json.dumps((time_ceiling if given["setup"] == "ceiling" else time_peer)(given)))
    else:
        main()
