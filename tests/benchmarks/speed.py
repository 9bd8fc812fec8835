"""Times Outspan, its peers and the device's matrix products in turn, on the same windows, and prints a table.

    python tests/benchmarks/speed.py --outspan build/cpu/bin/outspan DATA...

Needs torch and transformers, and for those two peers onnx, onnxruntime, openvino and nncf.
DATA is SQuAD JSON, or a folder of it. Speeds count real tokens, with dropout on.
A set-up that lacks a method or a precision is left out of that part of the table.
"""

import argparse
import itertools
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

LENGTH, OVERLAP = 384, 128
HALVES = {"bf16": torch.bfloat16, "fp16": torch.float16}
KEEP_MEMORY = {"MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": str(2**33)}
# Each set-up of Transformers adds to the one before.
SETUPS = {
    "papers": "Transformers, padded to 384 as in the papers",
    "dynamic": "with SDPA, fused AdamW and dynamic padding",
    "tuned": "also sorted by length, and malloc keeping its memory",
    "compiled": "also under torch.compile",
    "onnx": "ONNX Runtime",
    "openvino": "OpenVINO",
    "outspan": "**Outspan**",
    "ceiling": "Matrix-product ceiling",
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
    """Seeded questions that have `count` windows together. Data that has fewer is gone through again."""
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
    for number, paragraph in zip(range(len(paragraphs) + count), itertools.cycle(paragraphs), strict=False):
        own = windows_of(tokenizer, paragraph)
        if len(windows) + len(own) <= count:
            chosen.append(paragraph | {"qas": [paragraph["qas"][0] | {"id": str(number)}]})
            windows += own
        if len(windows) == count:
            return {"data": [{"title": "sample", "paragraphs": chosen}]}, windows
    raise SystemExit(f"No questions of {data} have exactly {count} windows; change --windows.")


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
    torch.backends.cuda.enable_cudnn_sdp(False)  # it would compile a plan for every new shape
    kind = transformers.AutoModelForMaskedLM if mlm else transformers.AutoModelForQuestionAnswering
    attention = "eager" if setup == "papers" else None  # the default is SDPA, in every family that has it
    model = kind.from_pretrained(job["model"], attn_implementation=attention).to(device)
    optimizer = torch.optim.AdamW(model.parameters(), 3e-5, eps=1e-6, weight_decay=0, fused=setup != "papers")
    forward = torch.compile(model, dynamic=True) if setup == "compiled" else model
    precision = torch.autocast(torch.device(device).type, HALVES.get(job["precision"]), job["precision"] in HALVES)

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

    def speeds(step, size):
        batches = [inputs(windows[first : first + size]) for first in range(0, len(windows), size)]
        # A CPU gains from a whole batch of warming up only if it keeps the memory; a GPU wants every shape.
        for batch in batches if device != "cpu" else [batches[-1] if setup == "tuned" else inputs(windows[:1])]:
            step(batch)
        tokens = sum(map(len, windows))
        return [tokens / seconds(device, lambda: [step(batch) for batch in batches]) for _ in range(job["rounds"])]

    model.train()
    train = [] if job["predict_only"] else speeds(update, job["batch_size"])
    model.eval()
    # Small batches would leave a GPU waiting for Python, and answering has no need of them.
    sizes = [job["batch_size"]] if device == "cpu" else [64, 128]
    return {"train": train, "predict": [] if mlm else max((speeds(predict, size) for size in sizes), key=max)}


def time_ceiling(job):
    """The speed if the model's products, and nothing else, ran at the best rate that the device shows."""
    config = transformers.AutoConfig.from_pretrained(job["model"])
    width, device = config.hidden_size, job["device"]
    inner = getattr(config, "hidden_dim", None) or config.intermediate_size
    dtype = HALVES.get(job["precision"], torch.float32)
    products = [torch.nn.functional.linear]
    if device == "cpu":
        products.append(lambda x, w: torch.ops.mkldnn._linear_pointwise(x, w, None, "none", [], ""))
    rate, count = 0, 1 if device == "cpu" else 50  # waiting for a GPU takes as long as one product
    # A shared processor has slow spells, which would flatter everything that is compared with the ceiling.
    for rows in (512, 2048) * 10 if device == "cpu" else (16384,):
        x, w = torch.randn(rows, width).to(device, dtype), torch.randn(inner, width).to(device, dtype)
        for product in products:
            times = [seconds(device, lambda f=product, x=x, w=w: [f(x, w) for _ in range(count)]) for _ in range(9)]
            rate = max(rate, 2 * count * rows * width * inner / statistics.median(times))
    lengths = [len(window) for window in job["windows"]]
    seen = sum(length**2 for length in lengths) / sum(lengths)
    inner_matrices = 2
    if config.model_type == "modernbert":  # a gated feed-forward block, and most layers see only their neighbours
        inner_matrices, near = 3, config.local_attention + 1
        seen_nearby = sum(length * min(length, near) for length in lengths) / sum(lengths)
        seen = statistics.mean(seen if kind == "full_attention" else seen_nearby for kind in config.layer_types)
    forward = config.num_hidden_layers * (8 * width**2 + 2 * inner_matrices * width * inner + 4 * width * seen)
    print(f"{job['precision']} products: {rate / 1e9:.0f} GFLOP/s", file=sys.stderr)
    return {"train": [rate / (3 * forward)], "predict": [rate / forward]}


def time_runtime(job):
    """ONNX Runtime or OpenVINO, on unpadded windows: the faster of one at a time and one for each thread."""
    import runtimes

    threads = torch.get_num_threads()
    make = runtimes.onnx_runtime if job["setup"] == "onnx" else runtimes.openvino
    rates = []
    for streams in {1, threads}:
        answer = make(job["model"], job["precision"], job["windows"], threads, streams)
        answer(job["windows"][: 2 * threads])
        rates.append(sum(map(len, job["windows"])) / seconds("cpu", lambda answer=answer: answer(job["windows"])))
    return {"predict": [max(rates)]}


def run_outspan(program, job, sample):
    int8, answers = job["precision"] == "int8", job["method"] == "qa"
    command = [program, "bench", "--json", sample, "--model", job["model"], "--device", job["device"]]
    command += ["--method", job["method"], "--questions", "1000000" if answers else "1"]
    if int8 or job["predict_only"]:
        command += ["--quantize", "int8" if int8 else "none", "--updates", "1", "--batch-size", "1"]
    else:
        # A meta-learning update reads two batches.
        updates = len(job["windows"]) // job["batch_size"] // (2 if job["method"].endswith("maml") else 1)
        command += ["--updates", str(updates), "--batch-size", str(job["batch_size"])]
    environment = os.environ | {"OUTSPAN_PRECISION": "fp32" if int8 else job["precision"]}
    runs = [json.loads(subprocess.check_output(command, env=environment)) for _ in range(job["rounds"])]
    speeds = {"predict": [run["predict_tokens_per_s"] for run in runs if answers]}
    if not int8 and not job["predict_only"]:
        speeds["train"] = [run["train_tokens_per_s"] for run in runs]
        speeds["updates"] = [run["updates_per_s"] for run in runs]
        speeds["memory"] = [run["memory_bytes"] / 1e9 for run in runs]
    return speeds


def run_apart(job):
    environment = os.environ | ({} if job["setup"] in ("papers", "dynamic") else KEEP_MEMORY)
    done = subprocess.run(
        [sys.executable, __file__, "--job"],
        input=json.dumps(job).encode(),
        env=environment,
        check=True,
        stdout=subprocess.PIPE,
    )
    return json.loads(done.stdout.splitlines()[-1])


def can_run(setup, method, precision):
    if setup == "outspan":
        return precision != "int8" or method == "qa"
    if setup in ("onnx", "openvino"):
        return method == "qa" and precision in ("fp32", "int8", "bf16" if setup == "openvino" else "")
    if setup == "papers":
        return precision == "fp32" and method == "qa"
    return precision != "int8" and (method == "qa" or method == "mlm" and setup != "ceiling")


def cell(values, digits=0):
    if not values:
        return ""
    spread = f" ({min(values):,.0f} to {max(values):,.0f})" if len(values) > 1 and digits == 0 else ""
    return f"{statistics.median(values):,.{digits}f}{spread}"


def measure(data, tokenizer, options):
    document, windows = draw_sample(data, tokenizer, options.windows)
    cases = itertools.product(options.methods, options.precisions, options.setups)
    results = {
        (method, precision, setup): {} for method, precision, setup in cases if can_run(setup, method, precision)
    }
    # Set-ups take turns, so that a slow spell hits them alike. On a GPU, starting one would take most of the time.
    turns, rounds = (options.repeats, 1) if options.device == "cpu" else (1, options.repeats)
    with tempfile.NamedTemporaryFile("w", suffix=".json") as sample:
        json.dump(document, sample)
        sample.flush()
        for case in list(results) * turns:
            job = {key: getattr(options, key) for key in ("model", "device", "batch_size", "predict_only")}
            job |= dict(zip(("method", "precision", "setup"), case, strict=True), windows=windows, rounds=rounds)
            speeds = run_outspan(options.outspan, job, sample.name) if job["setup"] == "outspan" else run_apart(job)
            figures = {key: [round(x, 2) for x in values] for key, values in speeds.items()}
            print(data.name, *case, figures, file=sys.stderr, flush=True)
            for key, values in speeds.items():
                results[case].setdefault(key, []).extend(values)

    print(f"\n{data.name}: {len(windows)} windows, {sum(map(len, windows))} tokens, batch {options.batch_size}\n")
    print("| Set-up | Method | Precision | Train, tokens/s | Predict, tokens/s | Updates/s | GB |")
    print("|---|---|---|--:|--:|--:|--:|")
    for (method, precision, setup), found in results.items():
        cells = [cell(found.get("train")), cell(found.get("predict"))]
        cells += [cell(found.get("updates"), 2), cell(found.get("memory"), 1)]
        print("|", " | ".join([SETUPS[setup], method, precision, *cells]), "|", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, nargs="+")
    parser.add_argument("--outspan", required=True)
    parser.add_argument("--model", default="distilbert/distilbert-base-cased-distilled-squad")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--methods", nargs="+", choices=["qa", "mlm", "mlm-qalt", "fomaml", "maml"], default=["qa"])
    parser.add_argument("--precisions", nargs="+", choices=["fp32", *HALVES, "int8"], default=["fp32", "bf16", "int8"])
    parser.add_argument("--setups", nargs="+", choices=SETUPS, default=["papers", "tuned", "outspan", "ceiling"])
    parser.add_argument("--batch-size", type=int, default=16)
    parser.add_argument("--windows", type=int, default=256)
    parser.add_argument("--predict-only", action="store_true")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    tokenizer = transformers.AutoTokenizer.from_pretrained(options.model)
    for data in options.data:
        measure(data, tokenizer, options)


if __name__ == "__main__":
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    if sys.argv[1:] == ["--job"]:
        given = json.load(sys.stdin)
        timers = {"ceiling": time_ceiling, "onnx": time_runtime, "openvino": time_runtime}
        print(json.dumps(timers.get(given["setup"], time_peer)(given)))
    else:
        main()
