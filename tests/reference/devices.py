"""Checks that every method learns on a GPU what it learns on the CPU. Needs only Python and a built `outspan`.

    python tests/reference/devices.py --outspan build/cuda/bin/outspan

With `--device cpu` it compares the CPU's bf16 with its fp32 instead.
"""

import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path

FIXTURES = Path(__file__).resolve().parents[1] / "fixtures" / "models"
METHODS = ["qa", "mlm", "mlm-qa", "mlm-qalt", "fomaml", "maml", "reptile"]
TOLERANCES = {"fp32": 1e-3, "bf16": 5e-2}


def losses(program, method, device, precision):
    with tempfile.TemporaryDirectory() as folder:
        command = [program, "train", "--model", FIXTURES / "distilbert", "--data", FIXTURES / "questions.json"]
        command += ["--method", method, "--device", device, "-o", folder, "--steps", "10", "--lr", "1e-3"]
        command += ["--batch-size", "2", "--inner-steps", "2", "--dropout", "0"]
        done = subprocess.run(
            command, env=os.environ | {"OUTSPAN_PRECISION": precision}, capture_output=True, text=True, check=False
        )
        # A warning means that a fused kernel gave way to the plain one.
        if done.returncode != 0 or "Warning" in done.stderr:
            raise SystemExit(f"{method} on {device} in {precision}: {done.stderr}")
        events = [json.loads(line) for line in (Path(folder) / "events.jsonl").read_text().splitlines() if line]
    return [event[key] for event in events for key in ("qa_loss", "mlm_loss") if key in event]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--outspan", required=True)
    parser.add_argument("--device", default="cuda")
    options = parser.parse_args()
    failed = False
    for method in METHODS:
        expected = losses(options.outspan, method, "cpu", "fp32")
        for precision, tolerance in TOLERANCES.items():
            found = losses(options.outspan, method, options.device, precision)
            difference = max(abs(a - b) for a, b in zip(found, expected, strict=True))
            print(f"{method:9} {precision}  largest difference in ten losses: {difference:.1e}")
            failed |= difference > tolerance
    raise SystemExit(failed)


if __name__ == "__main__":
    main()
