"""Writes tests/fixtures/tokenizers: each way to store a tokenizer, and what Transformers makes of it."""

import io
import json
import random
import shutil
import tempfile
from pathlib import Path

import sentencepiece
from make_wordpiece_fixtures import PIECES, TEXTS
from tokenizers import AddedToken, BertWordPieceTokenizer, ByteLevelBPETokenizer, normalizers, processors
from transformers import AutoTokenizer

ROOT = Path(__file__).resolve().parent.parent / "fixtures" / "tokenizers"
CORPUS = [
    "The unbelievable café is playing the song that they've heard, and it's the 1990s.",
    "Zoë grows pears in the orchard;  the pears don't ripen  until the autumn (or later).",
    "中国的首都是北京。 Straße, ΣΑΣ, σας, कमला की किताब, fine finish\n\n    indented",
]
AWKWARD = [
    "  two before,  two between and two after  ",
    "it's IT'S they've 'tis 1990s 3.14 ½ ²",
    "a <mask> b<mask>c  </s><s> [MASK] <unk> [CLS]x",
    "ﬁne ＡＢ cafe\u0301 e\u0323\u0302\u0301x \u0958\u093e \u1112\u1161\u11ab",
    "line\r\nbreak\n\n    indented\tand\u00a0so\x01 on ▁marked▁▁twice",
    "北京的首都 🚲🚲 x🚲y",
    "the pear pears pearl <e> a <e>  b Covid covid",
]
# Small, where SentencePiece's usual table takes 240 kB. Each line maps code points to code points.
RULES = "FB01\t66 69\nFF21\t41\n65 301\tE9\nA0\t20\n9\t20\nA\t20\nD\t20\n1\t\nBD\t31 2044 32\n"


def folder_with(name, model_type, **files):
    folder = ROOT / name
    folder.mkdir(parents=True)
    for stem, contents in {"config": {"model_type": model_type}, **files}.items():
        (folder / f"{stem}.json").write_text(json.dumps(contents) + "\n")
    return folder


def byte_pairs():
    tokenizer = ByteLevelBPETokenizer()
    specials = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    tokenizer.train_from_iterator(CORPUS * 2, vocab_size=380, special_tokens=specials, show_progress=False)
    return tokenizer


def sentencepiece_model(**options):
    model = io.BytesIO()
    with tempfile.NamedTemporaryFile("w", suffix=".tsv") as rules:
        rules.write(RULES)
        rules.flush()
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(CORPUS),
            model_writer=model,
            vocab_size=120,
            hard_vocab_limit=False,
            normalization_rule_tsv=rules.name,
            minloglevel=2,
            **options,
        )
    return model.getvalue()


def saved_again(source, name, model_type):
    """The same tokenizer as save_pretrained writes it, in tokenizer.json."""
    folder = folder_with(name, model_type)
    AutoTokenizer.from_pretrained(source).save_pretrained(folder)
    whole = folder / "tokenizer.json"
    whole.write_text(json.dumps(json.loads(whole.read_text()), separators=(",", ":")) + "\n")


def write_byte_pair_folders():
    mask = {"content": "<mask>", "lstrip": True, "normalized": True}
    files = folder_with("roberta-files", "roberta", special_tokens_map={"mask_token": mask})
    byte_pairs().save_model(str(files))
    saved_again(files, "roberta", "roberta")
    spaced = folder_with("roberta-prefix-space", "roberta", tokenizer_config={"add_prefix_space": True})
    byte_pairs().save_model(str(spaced))

    modern = byte_pairs()
    modern.normalizer = normalizers.NFC()
    modern.add_special_tokens(["[CLS]", "[SEP]", "[PAD]", "[UNK]", AddedToken("[MASK]", lstrip=True, normalized=False)])
    modern.add_tokens(["  ", "    ", AddedToken("pear", single_word=True), AddedToken("<e>", rstrip=True)])
    ends = [(token, modern.token_to_id(token)) for token in ("[CLS]", "[SEP]")]
    modern.post_processor = processors.TemplateProcessing("[CLS] $A [SEP]", "[CLS] $A [SEP] $B:0 [SEP]", ends)
    names = {f"{role}_token": f"[{role.upper()}]" for role in ("cls", "sep", "pad", "unk", "mask")}
    settings = {"tokenizer_class": "PreTrainedTokenizerFast", **names}
    modern.save(str(folder_with("modernbert", "modernbert", tokenizer_config=settings) / "tokenizer.json"), False)


def write_unigram_folders():
    files = folder_with("xlm-roberta-files", "xlm-roberta")
    (files / "sentencepiece.bpe.model").write_bytes(sentencepiece_model())
    saved_again(files, "xlm-roberta", "xlm-roberta")

    pieces = {"pad_piece": "[PAD]", "bos_piece": "[CLS]", "eos_piece": "[SEP]", "unk_piece": "[UNK]"}
    model = sentencepiece_model(pad_id=0, bos_id=1, eos_id=2, unk_id=3, **pieces)
    for name, on in [("deberta-files", False), ("deberta-lower-split", True)]:
        folder = folder_with(name, "deberta-v2", tokenizer_config={"do_lower_case": on, "split_by_punct": on})
        (folder / "spm.model").write_bytes(model)
    saved_again(ROOT / "deberta-lower-split", "deberta", "deberta-v2")


def write_wordpiece_folders():
    added = {"Covid": len(PIECES), "<e>": len(PIECES) + 1}
    folder = folder_with(
        "electra-added-tokens",
        "electra",
        tokenizer_config={"do_lower_case": True},
        added_tokens=added,
        special_tokens_map={"additional_special_tokens": ["<e>"]},
    )
    (folder / "vocab.txt").write_text("\n".join(PIECES) + "\n")
    folder = folder_with("bert-disagreeing", "bert", tokenizer_config={"do_lower_case": False})
    vocabulary = {piece: index for index, piece in enumerate(PIECES)}
    BertWordPieceTokenizer(vocabulary, lowercase=True).save(str(folder / "tokenizer.json"), pretty=False)


def write_expected(folder, texts):
    tokenizer = AutoTokenizer.from_pretrained(folder)
    encodings = [tokenizer.backend_tokenizer.encode(text, add_special_tokens=False) for text in texts]
    pair = tokenizer.backend_tokenizer.encode("the", "a song")
    expected = {
        "size": len(tokenizer),
        "special": [getattr(tokenizer, f"{role}_token_id") for role in ("pad", "unk", "cls", "sep", "mask")],
        "pair": {"ids": pair.ids, "types": pair.type_ids},
        "texts": [[text, one.ids, one.offsets] for text, one in zip(texts, encodings, strict=True)],
    }
    (folder / "expected.json").write_text(json.dumps(expected, separators=(",", ":")) + "\n")


def main():
    shutil.rmtree(ROOT, ignore_errors=True)
    write_byte_pair_folders()
    write_unigram_folders()
    write_wordpiece_folders()
    draw = random.Random(1)
    parts = [*"   \n\t'.,1éß中🚲ﬁ", "e\u0301", "the", "pear", "ing", "'s", "<mask>", "[SEP]"]
    texts = [text for text in TEXTS if len(text) < 100] + AWKWARD
    texts += ["".join(draw.choices(parts, k=8)) for _ in range(12)]
    for folder in sorted(ROOT.iterdir()):
        write_expected(folder, texts)


if __name__ == "__main__":
    main()
