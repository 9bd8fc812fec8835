"""Writes random weights, with both heads, into a folder that holds DistilBERT's config.json."""

import sys
from pathlib import Path

import torch
import transformers
from safetensors.torch import save_file

folder = Path(sys.argv[1])
torch.manual_seed(0)
config = transformers.AutoConfig.from_pretrained(folder)
weights = transformers.DistilBertForMaskedLM(config).state_dict()
del weights["vocab_projector.weight"]  # tied to the embeddings
# Logits about as spread as a trained model's. With flat ones, rounding would choose every answer.
weights["qa_outputs.weight"] = 0.2 * torch.randn(2, config.dim)
weights["qa_outputs.bias"] = torch.zeros(2)
save_file(weights, folder / "model.safetensors", {"format": "pt"})
