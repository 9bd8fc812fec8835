"""Checks Outspan's masked-LM logits for a published model against Transformers' in fp32.

    python tests/reference/masked_lm.py --tests build/cpu/bin/engine_tests MODEL

Needs torch and transformers. The text is long enough to pass the reach of ModernBERT's local attention.
"""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

import torch
import transformers
from encoders import QUESTIONS
from safetensors.torch import save_file


@torch.inference_mode()
def expected_logits(name):
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    text = " ".join(f"{passage} {question}" for passage, question, _ in QUESTIONS)
    ids = tokenizer(text, return_tensors="pt")["input_ids"]
    ids[0, 5:-1:9] = tokenizer.mask_token_id
    model = transformers.AutoModelForMaskedLM.from_pretrained(name, dtype=torch.float32).eval()
    return {"ids": ids[0], "logits": model(input_ids=ids).logits[0]}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model")
    parser.add_argument("--tests", required=True)
    options = parser.parse_args()

    expected = expected_logits(options.model)
    print(f"{len(expected['ids'])} tokens, with logits of up to {expected['logits'].abs().max():.0f}", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "logits.safetensors"
        save_file(expected, file)
        variables = {**os.environ, "OUTSPAN_TEST_MODEL": options.model, "OUTSPAN_TEST_LOGITS": str(file)}
        command = [options.tests, "families", "publishedModelAgreesWithTransformers"]
        raise SystemExit(subprocess.run(command, env=variables, check=False).returncode)


if __name__ == "__main__":
    main()
