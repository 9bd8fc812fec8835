"""Checks that Transformers loads what Outspan saves for each tiny model, and gives the same answers with it.

    python tests/reference/saved_models.py --outspan build/cpu/bin/outspan

Needs torch and transformers.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

import transformers
from answers import count_different
from encoders import FOLDER


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--outspan", required=True)
    outspan = parser.parse_args().outspan
    transformers.logging.set_verbosity_error()  # each class would list the other's head as unexpected
    transformers.logging.disable_progress_bar()

    questions = FOLDER / "questions.json"
    for config in sorted(FOLDER.glob("*/config.json")):
        with tempfile.TemporaryDirectory() as folder:
            saved = Path(folder) / "model"
            train = [outspan, "train", "--model", config.parent, "--data", questions, "--method", "mlm-qa"]
            subprocess.run([*train, "--steps", "2", "--lr", "1e-2", "-o", saved], check=True, capture_output=True)
            _, loading = transformers.AutoModelForMaskedLM.from_pretrained(saved, output_loading_info=True)
            if loading["missing_keys"]:
                raise SystemExit(f"Transformers misses {loading['missing_keys']} of {config.parent.name}.")
            print(config.parent.name, end=": ", flush=True)
            if count_different(outspan, str(saved), questions)[0] > 0:
                raise SystemExit(1)


if __name__ == "__main__":
    main()
