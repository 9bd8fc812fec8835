"""Makes tests/fixtures/models: a tiny model of each family, and what Transformers computes with it.

Run: python tests/reference/encoders.py NAME...   (needs torch and transformers; the names are those of configs())

Every sequence runs alone, so that no padding enters a softmax. Dropout is off.
"""

import copy
import json
import string
import sys
from pathlib import Path

import torch
import transformers
from safetensors.torch import load_file, save_file

FOLDER = Path(__file__).resolve().parents[1] / "fixtures" / "models"
RATE, WEIGHT_DECAY, CLIP, INNER_RATE = 1e-3, 0.1, 0.5, 0.05

WORDS = """
the of and to in is was for on that with as by at from it he she his her they their who what where when which how
why did does do are were had has have not an or but this after before one two three first new city river born year
people school film town old name many into out up about there been will would can all its you we than then them
""".split()
PAIRS = """
th he in er an re on at en nd ti es or te ed is it al ar st to nt ng se ha as ou io le ve co me de hi ri ro ic ne ea
ra ce li ch ll be ma si om ur ca el ta la ns di fo ho pe ec pr no ing ion ent er ly
""".split()

QUESTIONS = [
    ("The ferry to Orsk leaves at nine.", "When does the ferry leave?", "nine"),
    ("Mara Voss was born in Tellin, a town on the river Aude, in 1931.", "Where was Mara Voss born?", "Tellin"),
    ("After the storm, the old mill was a school for two years.", "What was the mill?", "a school"),
    ("Ivo keeps bees. His sister Lena keeps goats and one lame horse.", "Who keeps goats?", "Lena"),
    ("The film ends when the thief gives back the map.", "What does the thief give back?", "the map"),
    ("Copper is mined at Dun Hill (since 1802).", "Where is copper mined?", "Dun Hill"),
]


def vocabulary():
    letters = string.ascii_lowercase + string.digits
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *string.punctuation, *letters, *WORDS, *PAIRS]
    return list(dict.fromkeys(pieces + ["##" + piece for piece in [*letters, *PAIRS]]))


def write_questions():
    paragraphs = []
    for number, (passage, question, answer) in enumerate(QUESTIONS):
        answers = [{"text": answer, "answer_start": passage.index(answer)}]
        paragraphs.append({"context": passage, "qas": [{"id": f"q{number}", "question": question, "answers": answers}]})
    document = {"version": "1.1", "data": [{"title": "Model-labelled", "paragraphs": paragraphs}]}
    (FOLDER / "questions.json").write_text(json.dumps(document, indent=1) + "\n")


def configs():
    """Between them, these take every branch of each family. All share one WordPiece vocabulary."""
    words = {"vocab_size": len(vocabulary())}
    bert = {"hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 2, "num_attention_heads": 4, **words}
    small = {**bert, "hidden_size": 16, "intermediate_size": 24, "num_attention_heads": 2}
    small["max_position_embeddings"] = 128
    roberta = {**small, "type_vocab_size": 1, "layer_norm_eps": 1e-5}
    special = {"pad_token_id": 0, "bos_token_id": 2, "cls_token_id": 2, "eos_token_id": 3, "sep_token_id": 3}
    dropout = dict.fromkeys(["attention_dropout", "embedding_dropout", "mlp_dropout", "classifier_dropout"], 0.1)
    modernbert = {**small, **special, **dropout, "num_hidden_layers": 3, "global_attn_every_n_layers": 2}
    deberta = {**small, "relative_attention": True, "pos_att_type": "p2c|c2p"}
    v2 = {"conv_kernel_size": 3, "conv_groups": 2, "embedding_size": 8, "type_vocab_size": 2}
    v3 = {"share_att_key": True, "norm_rel_ebd": "layer_norm", "position_biased_input": False, "legacy": False}
    return {
        "distilbert": transformers.DistilBertConfig(dim=32, hidden_dim=48, n_layers=2, n_heads=2, **words),
        "bert": transformers.BertConfig(**bert),
        "roberta": transformers.RobertaConfig(**roberta),
        "xlm-roberta": transformers.XLMRobertaConfig(**roberta, pad_token_id=0, tie_word_embeddings=False),
        "electra": transformers.ElectraConfig(**small, embedding_size=8, hidden_act="silu"),
        "modernbert": transformers.ModernBertConfig(**modernbert, local_attention=12),
        "deberta-v2": transformers.DebertaV2Config(**deberta, **v2, max_relative_positions=12),
        "deberta-v3": transformers.DebertaV2Config(**deberta, **v3, position_buckets=16),
    }


def save_in_shards(weights, folder):
    files = {name: f"model-0000{index % 2 + 1}-of-00002.safetensors" for index, name in enumerate(weights)}
    for file in set(files.values()):
        save_file({name: weights[name] for name in weights if files[name] == file}, folder / file, {"format": "pt"})
    index = {"metadata": {"total_size": sum(weight.nbytes for weight in weights.values())}, "weight_map": files}
    (folder / "model.safetensors.index.json").write_text(json.dumps(index, indent=1) + "\n")
    (folder / "model.safetensors").unlink()


def make_model(name, config):
    """Saves both heads together. Weights are far from their usual start, so that no term can go unnoticed."""
    folder = FOLDER / name
    tokenizer_class = transformers.DistilBertTokenizer if name == "distilbert" else transformers.BertTokenizer
    tokenizer = tokenizer_class(vocab={piece: index for index, piece in enumerate(vocabulary())})
    tokenizer.save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(vocabulary()) + "\n")
    transformers.AutoModelForMaskedLM.from_config(config).save_pretrained(folder)
    weights = transformers.AutoModelForQuestionAnswering.from_config(config).state_dict()
    weights |= load_file(folder / "model.safetensors")
    weights = {key: value + 0.15 * torch.randn_like(value) for key, value in sorted(weights.items())}
    save_file(weights, folder / "model.safetensors", {"format": "pt"})
    if name == "xlm-roberta":
        save_in_shards(weights, folder)
    return folder, tokenizer


def encode(tokenizer, config):
    has_types = getattr(config, "type_vocab_size", 0) > 1
    examples = []
    for passage, question, answer in QUESTIONS:
        tokens = tokenizer(question, passage, return_tensors="pt", return_token_type_ids=has_types)
        first = passage.index(answer)
        start, end = (tokens.char_to_token(at, sequence_index=1) for at in (first, first + len(answer) - 1))
        examples.append({**tokens, "start_positions": torch.tensor([start]), "end_positions": torch.tensor([end])})
    return examples


def qa_loss(model, examples):
    return torch.stack([model(**example).loss for example in examples]).mean()


def mlm_loss(model, examples, mask_id):
    """Hides positions 1, 5, 9 and so on."""
    total, count = 0, 0
    for example in examples:
        inputs = {key: value.clone() for key, value in example.items() if not key.endswith("_positions")}
        labels = torch.full_like(inputs["input_ids"], -100)
        labels[0, 1::4] = inputs["input_ids"][0, 1::4]
        inputs["input_ids"][0, 1::4] = mask_id
        hidden = int((labels >= 0).sum())
        total, count = total + model(**inputs, labels=labels).loss * hidden, count + hidden
    return total / count


def gradient(loss, model, prefix):
    names, weights = zip(*model.named_parameters(), strict=True)
    gradients = torch.autograd.grad(loss, weights, materialize_grads=True)
    return {prefix + name: gradient for name, gradient in zip(names, gradients, strict=True)}


def ten_losses(model, examples, weight_decay=0.0, clip=None, schedule=lambda _: 1):
    model = copy.deepcopy(model)
    groups = [
        {"params": [weight for weight in model.parameters() if weight.dim() > 1], "weight_decay": weight_decay},
        {"params": [weight for weight in model.parameters() if weight.dim() == 1], "weight_decay": 0},
    ]
    optimizer = torch.optim.AdamW(groups, lr=RATE, eps=1e-6)
    scheduler = torch.optim.lr_scheduler.LambdaLR(optimizer, schedule)
    losses = []
    for _ in range(10):
        optimizer.zero_grad()
        losses.append(qa_loss(model, examples))
        losses[-1].backward()
        if clip:
            torch.nn.utils.clip_grad_norm_(model.parameters(), clip)
        optimizer.step()
        scheduler.step()
    return torch.stack(losses)


def meta_gradients(model, examples):
    """Two SGD steps, on questions 0-1 and 2-3; the query is 4-5."""
    adapted = copy.deepcopy(model)
    optimizer = torch.optim.SGD(adapted.parameters(), lr=INNER_RATE)
    for support in (examples[0:2], examples[2:4]):
        optimizer.zero_grad()
        qa_loss(adapted, support).backward()
        optimizer.step()
    after = dict(adapted.named_parameters())
    reptile = {"reptile/" + name: (weight - after[name]) / INNER_RATE for name, weight in model.named_parameters()}
    return reptile | gradient(qa_loss(adapted, examples[4:6]), adapted, "fomaml/")


def longest_window(qa):
    """Logits for as many random tokens as the model can read, one of which is the padding token."""
    offset = qa.config.pad_token_id + 1 if "roberta" in qa.config.model_type else 0
    ids = torch.randint(5, qa.config.vocab_size, [qa.config.max_position_embeddings - offset])
    ids[7] = qa.config.pad_token_id
    output = qa(input_ids=ids[None])
    return {"longest/ids": ids, "longest/logits": torch.stack([output.start_logits[0], output.end_logits[0]], 1)}


def write_expected(folder, tokenizer):
    qa = transformers.AutoModelForQuestionAnswering.from_pretrained(folder, attn_implementation="eager").eval()
    mlm = transformers.AutoModelForMaskedLM.from_pretrained(folder, attn_implementation="eager").eval()
    examples = encode(tokenizer, qa.config)
    outputs = [qa(**example) for example in examples]
    expected = {
        "logits": torch.cat([torch.stack([output.start_logits[0], output.end_logits[0]], 1) for output in outputs]),
        "qa_loss": qa_loss(qa, examples),
        "mlm_loss": mlm_loss(mlm, examples, tokenizer.mask_token_id),
        "losses": ten_losses(qa, examples),
        "scheduled_losses": ten_losses(
            qa, examples, WEIGHT_DECAY, CLIP, lambda step: (step + 1) / 2 if step < 2 else (10 - step) / 8
        ),
    }
    expected |= gradient(expected["qa_loss"], qa, "qa/") | gradient(expected["mlm_loss"], mlm, "mlm/")
    expected |= meta_gradients(qa, examples) | longest_window(qa)
    tensors = {name: tensor.detach().contiguous() for name, tensor in expected.items()}
    save_file(tensors, FOLDER / f"{folder.name}-expected.safetensors")


def main():
    FOLDER.mkdir(parents=True, exist_ok=True)
    write_questions()
    for name in sys.argv[1:]:
        torch.manual_seed(0)
        write_expected(*make_model(name, configs()[name]))


if __name__ == "__main__":
    main()
