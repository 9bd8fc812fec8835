"""Checks that every method learns on a GPU what it learns on the CPU. Needs only Python and a built `outspan`.

    python tests/gpu/devices.py --outspan build/cuda/bin/outspan

With `--device cpu` it compares the CPU's other precisions with its fp32 instead.
"""

import argparse
import functools
import json
import os
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

FIXTURES = Path(__file__).resolve().parents[1] / "fixtures"
QUESTIONS = FIXTURES / "models" / "questions.json"
METHODS = ["qa", "mlm", "mlm-qa", "mlm-qalt", "fomaml", "maml", "reptile"]
TOLERANCES = {"fp32": 1e-3, "bf16": 5e-2, "fp16": 1e-2}


def run(command, precision, **variables):
    environment = os.environ | {"OUTSPAN_PRECISION": precision, "OMP_NUM_THREADS": "1"} | variables
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    # A fast path that gives way to the plain one says that it is slower.
    if done.returncode != 0 or "slower" in done.stderr:
        raise RuntimeError(f"exit status {done.returncode}: {done.stderr[-600:]}")


@functools.cache
def train(program, model, options, device, precision, graphs="1"):
    """The losses of ten updates, and of masked LM's evaluations."""
    with tempfile.TemporaryDirectory() as folder:
        command = [program, "train", "--model", FIXTURES / "models" / model, "--data", QUESTIONS, "--eval", QUESTIONS]
        command += ["--device", device, "-o", folder, "--steps", "10", "--lr", "1e-3", "--batch-size", "2"]
        command += ["--inner-steps", "2", "--dropout", "0", "--eval-every", "4", "--checkpoint-every", "3"]
        run([*command, *options.split()], precision, OUTSPAN_GRAPHS=graphs)
        events = [json.loads(line) for line in (Path(folder) / "events.jsonl").read_text().splitlines() if line]
    return [event[key] for event in events for key in ("qa_loss", "mlm_loss") if key in event]


def check_training(program, device, model, options, precision, graphs):
    expected = train(program, model, options, "cpu", "fp32")
    found = train(program, model, options, device, precision, graphs)
    difference = max(abs(a - b) for a, b in zip(found, expected, strict=True))
    return difference <= TOLERANCES[precision], f"losses differ by {difference:.1e}"


def written(program, arguments, device, precision):
    with tempfile.TemporaryDirectory() as folder:
        run([program, *arguments, "--device", device, "-o", f"{folder}/out.json"], precision, OUTSPAN_CACHE=folder)
        return json.loads(Path(folder, "out.json").read_text())


def check_output(program, device, arguments, precision):
    same = written(program, arguments, device, precision) == written(program, arguments, "cpu", "fp32")
    return same, "the same output" if same else "another output"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--outspan", required=True)
    parser.add_argument("--device", default="cuda")
    options = parser.parse_args()

    trainings = [("distilbert", f"--method {method}", precision, "1") for method in METHODS for precision in TOLERANCES]
    trainings += [("bert", "--method mlm-qa --accumulate 2 --clip 1", precision, "1") for precision in TOLERANCES]
    trainings += [("distilbert", "--method mlm-qa", precision, "0") for precision in TOLERANCES]
    checks = {"{} {} {}, OUTSPAN_GRAPHS={}".format(*case): (check_training, *case) for case in trainings}
    for precision in TOLERANCES:
        predict = ["predict", QUESTIONS, "--model", FIXTURES / "models" / "distilbert"]
        checks[f"predict {precision}"] = (check_output, predict, precision)
    for model in sorted(path.parent for path in FIXTURES.glob("translation/*/config.json")):
        augment = ["augment", QUESTIONS, "--method", "back-translation", "--forward", model, "--backward", model]
        checks[f"back-translation {model.name}"] = (check_output, [*augment, "--max-tokens", "8"], "fp32")

    def outcome(check):
        try:
            return check[0](options.outspan, options.device, *check[1:])
        except (RuntimeError, ValueError) as error:
            return False, str(error)

    with ThreadPoolExecutor(min(8, os.cpu_count())) as pool:
        outcomes = list(pool.map(outcome, checks.values()))
    for name, (passed, text) in zip(checks, outcomes, strict=True):
        print("ok    " if passed else "FAILED", f"{name}: {text}")
    raise SystemExit(not all(passed for passed, _ in outcomes))


if __name__ == "__main__":
    main()
