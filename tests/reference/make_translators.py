"""Writes tests/fixtures/translation: tiny translators, and what Transformers makes of them.

`marian` and `flan` learn a toy language in both directions, so that their beams compete and end as real ones do.
`t5`, the original architecture, keeps its random weights. Needs torch, transformers and sentencepiece.
"""

import io
import json
import random
from pathlib import Path

import sentencepiece
import torch
from transformers import MarianConfig, MarianMTModel, MarianTokenizer, T5Config, T5ForConditionalGeneration

FOLDER = Path(__file__).parent.parent / "fixtures" / "translation"
BEAMS = 3

# English words, the French ones for them, and the English that comes back.
ADJECTIVES = [("big", "grand gros", "large"), ("small", "petit", "little"), ("old", "vieux", "old")]
NOUNS = [("dog", "chien", "hound"), ("cat", "chat", "cat"), ("pupil", "élève", "student"), ("king", "roi", "king")]
VERBS = [("sees", "voit", "watches"), ("likes", "aime", "loves"), ("helps", "aide", "helps")]
SENTENCES = [
    "Who sees the cat?",
    "The big dog likes the small old pupil.",
    "The king helps the cat.",
    "Le chien grand voit le roi.",
    "Qui aime le élève petit?",
    "The  small king sees the big old dog, king, cat, dog, pupil, king, cat, dog, pupil.",
]


def phrase():
    words = [*random.sample(ADJECTIVES, random.choice([0, 1, 1, 2])), random.choice(NOUNS)]
    french = [random.choices(word[1].split(), [2, 1][: len(word[1].split())])[0] for word in reversed(words)]
    return [("the", "le", "the"), (" ".join(w[0] for w in words), " ".join(french), " ".join(w[2] for w in words))]


def example():
    asks = random.random() < 0.3
    parts = [*([("who", "qui", "who")] if asks else phrase()), random.choice(VERBS), *phrase()]
    english, french, back = (" ".join(words).capitalize() + ".?"[asks] for words in zip(*parts, strict=True))
    return random.choice([(english, french), (french, back)])


def prompted(text):
    out = text.startswith(("The", "Who"))
    return f"translate {'English to French' if out else 'French to English'}: {text}"


def train_pieces():
    model = io.BytesIO()
    lines = [prompted(example()[0]) for _ in range(2000)] + [example()[1] for _ in range(2000)] + SENTENCES
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(lines),
        model_writer=model,
        vocab_size=90,
        hard_vocab_limit=False,
        character_coverage=1,
        normalization_rule_name="identity",
        pad_id=0,
        eos_id=1,
        unk_id=2,
        bos_id=-1,
        minloglevel=2,
    )
    return model.getvalue()


def padded(rows, value):
    return torch.nn.utils.rnn.pad_sequence([torch.tensor(row) for row in rows], True, value)


def train(model, source_ids, target_ids, steps=1200):
    optimiser = torch.optim.AdamW(model.parameters(), 6e-3)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 6e-3, total_steps=steps)
    for _ in range(steps):
        sources, targets = zip(*(example() for _ in range(24)), strict=True)
        ids = padded(map(source_ids, sources), model.config.pad_token_id)
        loss = model(ids, ids != model.config.pad_token_id, labels=padded(map(target_ids, targets), -100)).loss
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimiser.step()
        schedule.step()
    print(type(model).__name__, "loss", loss.item())


@torch.no_grad()
def save(name, model, source_ids, decode):
    model.eval().save_pretrained(FOLDER / name)
    (FOLDER / name / "generation_config.json").unlink()
    config = model.config
    cases = []
    for text in SENTENCES:
        ids = torch.tensor([source_ids(text)])
        options = {
            "max_new_tokens": 2 * ids.shape[1] + 16,
            "bad_words_ids": [[config.pad_token_id]],
            "renormalize_logits": True,
            "forced_eos_token_id": None,
            "use_cache": False,
        }
        greedy = model.generate(ids, num_beams=1, **options)[0, 1:].tolist()
        found = model.generate(
            ids,
            num_beams=BEAMS,
            num_return_sequences=BEAMS,
            output_scores=True,
            return_dict_in_generate=True,
            **options,
        )
        beams = [row[1:].tolist() for row in found.sequences]
        beams = [row[: row.index(config.eos_token_id) + 1] if config.eos_token_id in row else row for row in beams]
        forced = [config.decoder_start_token_id, *range(3, 26)]
        logits = model(ids, decoder_input_ids=torch.tensor([forced]), use_cache=False).logits[0, -1]
        cases.append(
            {
                "text": text,
                "source": ids[0].tolist(),
                "forced": forced,
                "logits": [round(value, 6) for value in logits.tolist()],
                "greedy": greedy,
                "beams": beams,
                "scores": found.sequences_scores.tolist(),
                "translation": decode(beams[0]),
            }
        )
    lines = ",\n".join(json.dumps(case, ensure_ascii=False) for case in cases)
    (FOLDER / f"{name}.json").write_text(f"[\n{lines}\n]\n")


def make_marian(proto, pieces):
    folder = FOLDER / "marian"
    folder.mkdir(parents=True, exist_ok=True)
    # As in the real models, the ids are not SentencePiece's, and the pad token is the last.
    names = ["</s>", "<unk>", *sorted(pieces.id_to_piece(i) for i in range(3, len(pieces))), "<pad>"]
    (folder / "vocab.json").write_text(json.dumps({name: i for i, name in enumerate(names)}) + "\n")
    (folder / "source.spm").write_bytes(proto)
    tokenizer = MarianTokenizer(str(folder / "source.spm"), str(folder / "source.spm"), str(folder / "vocab.json"))
    sizes = {"layers": 2, "attention_heads": 3, "ffn_dim": 32}
    config = MarianConfig(
        vocab_size=len(names),
        d_model=24,
        activation_function="swish",
        scale_embedding=True,
        dropout=0,
        init_std=0.1,
        max_position_embeddings=128,
        pad_token_id=len(names) - 1,
        decoder_start_token_id=len(names) - 1,
        eos_token_id=0,
        **{f"{side}_{key}": value for side in ("encoder", "decoder") for key, value in sizes.items()},
    )
    model = MarianMTModel(config)
    model.final_logits_bias.normal_(std=0.3)
    train(model, tokenizer.encode, tokenizer.encode)
    save("marian", model, tokenizer.encode, lambda ids: tokenizer.decode(ids, skip_special_tokens=True))


def make_t5(name, proto, pieces):
    flan = name == "flan"
    config = T5Config(
        vocab_size=len(pieces) + 3,
        d_model=24 if flan else 8,
        d_kv=6,
        d_ff=24,
        num_heads=3,
        num_layers=1 if flan else 2,
        num_decoder_layers=2,
        relative_attention_num_buckets=8,
        relative_attention_max_distance=20,
        dropout_rate=0,
        decoder_start_token_id=0,
        feed_forward_proj="gated-gelu" if flan else "relu",
        tie_word_embeddings=not flan,
    )
    model = T5ForConditionalGeneration(config)

    def source_ids(text):
        return [*pieces.encode(prompted(text)), 1]

    if flan:
        model.lm_head.weight = torch.nn.Parameter(torch.randn_like(model.shared.weight) * 0.2)
        train(model, source_ids, lambda text: [*pieces.encode(text), 1])
    save(name, model, source_ids, lambda ids: pieces.decode([i for i in ids if i < len(pieces)]))
    (FOLDER / name / "spiece.model").write_bytes(proto)


def main():
    random.seed(0)
    torch.manual_seed(0)
    proto = train_pieces()
    pieces = sentencepiece.SentencePieceProcessor(model_proto=proto)
    make_marian(proto, pieces)
    make_t5("flan", proto, pieces)
    make_t5("t5", proto, pieces)


if __name__ == "__main__":
    main()
