"""Writes resources/synonyms from WordNet 3.0, as Debian's wordnet-base installs it.

A line of synonyms.txt is one word in one part of speech, commonest first:

    carry 1ies 1ied 1ied 0ing<TAB>310 1182

The lemma is followed by its other forms, each as the number of letters to cut and the ending to add, or "-" if it is
missing. After the tab come the line numbers (from 0) of its synonyms, whose forms are in the same order: a noun has
its plural; a verb its -s form, past, past participle and -ing form; an adjective its comparative and superlative.
"""

import argparse
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

Word = tuple[str, str]  # lemma and part of speech

PARTS = ("noun", "verb", "adj", "adv")
PART_OF_SENSE_KEY = {"1": "noun", "2": "verb", "3": "adj", "4": "adv", "5": "adj"}
# WordNet lists senses by frequency, and the later ones are seldom what a text means.
SENSES = 2
# WordNet lists no form that is spelt as its lemma.
UNCHANGED_PAST = re.compile(
    r"(up|re|in|off|be|under|over|out|sub|broad|fore|mis)?"
    r"(bet|bid|burst|cast|cost|cut|hit|hurt|let|put|quit|read|rid|set|shed|shut|slit|split|spread|thrust|beat)"
)
UNCHANGED_PLURAL = {"sheep", "deer", "fish", "aircraft", "offspring", "people", "police", "cattle"}


def records(file: Path) -> Iterator[list[str]]:
    """The fields of each line below the licence."""
    return (line.split() for line in file.read_text().splitlines() if not line.startswith(" "))


def read_synsets(file: Path) -> dict[str, list[str]]:
    """Each synset's plain single words. One marked for its usage (slang, slur, obscenity and so on) has none."""
    synsets = {}
    for fields in records(file):
        names = [re.sub(r"\(.*", "", name) for name in fields[4 : 4 + 2 * int(fields[3], 16) : 2]]
        synsets[fields[0]] = [] if ";u" in fields else [name for name in names if re.fullmatch("[a-z]{3,}", name)]
    return synsets


def read_counts(wordnet: Path) -> dict[Word, Counter[int]]:
    """How often WordNet's tagged corpus has each sense (from 1) of each word."""
    counts: dict[Word, Counter[int]] = defaultdict(Counter)
    for key, sense, count in records(wordnet / "cntlist.rev"):
        lemma, rest = key.split("%")
        counts[lemma, PART_OF_SENSE_KEY[rest[0]]][int(sense)] += int(count)
    return counts


def read_synonyms(wordnet: Path, counts: dict[Word, Counter[int]]) -> dict[Word, list[Word]]:
    synonyms = {}
    for part in PARTS:
        synsets = read_synsets(wordnet / f"data.{part}")
        for fields in records(wordnet / f"index.{part}"):
            lemma, senses = fields[0], fields[-int(fields[2]) :]
            if not re.fullmatch("[a-z]+", lemma):
                continue
            uses = counts[lemma, part]
            names: list[str] = []
            for number, sense in enumerate(senses[:SENSES], 1):
                # The second sense of "buy" is "bribe": too rare, while the first has a synonym to offer.
                common = number == 1 or 4 * uses[number] > uses[1] or (not names and uses[number] > 0)
                # A synset that has the word only as a name, such as "Bill", is not a sense of it.
                if common and lemma in synsets[sense]:
                    names += [name for name in synsets[sense] if name != lemma]
            synonyms[lemma, part] = [(name, part) for name in dict.fromkeys(names)]
    return synonyms


def read_irregular(wordnet: Path) -> dict[Word, list[str]]:
    irregular = defaultdict(list)
    for part in PARTS:
        for form, *lemmas in records(wordnet / f"{part}.exc"):
            for lemma in lemmas:
                if form != lemma and form.isalpha():
                    irregular[lemma, part].append(form)
    return irregular


def add_ending(lemma: str, ending: str) -> str:
    if re.search("[^aeiou]y$", lemma) and ending != "ing":
        return lemma[:-1] + ("ies" if ending == "s" else "i" + ending)
    if ending == "s":
        return lemma + ("es" if re.search("(s|x|z|ch|sh)$", lemma) else "s")
    drops_e = lemma.endswith("e") and not (ending == "ing" and re.search("[eoy]e$", lemma))
    return (lemma[:-1] if drops_e else lemma) + ending


def first_with(ending: str, forms: list[str], otherwise: str | None) -> str | None:
    return next((form for form in forms if form.endswith(ending)), otherwise)


def past_forms(lemma: str, irregular: list[str]) -> list[str | None]:
    regular = lemma if UNCHANGED_PAST.fullmatch(lemma) else add_ending(lemma, "ed")
    forms = [form for form in irregular if not form.endswith(("ing", "s"))]
    if lemma.endswith(("come", "run")) and forms:
        return [forms[0], lemma]
    participles = [form for form in forms if re.search("(en|wn|rne?|[dg]one|ain|un[gk]?|um)$", form)]

    pasts = [form for form in forms if form not in participles]
    if not pasts and participles and re.search("un[gk]?$|um$", participles[0]):
        pasts = participles
    past = pasts[0] if pasts else regular
    return [past, participles[0] if participles else past]


def inflect(word: Word, irregular: list[str]) -> list[str | None]:
    lemma, part = word
    if part == "noun":
        if lemma in UNCHANGED_PLURAL or re.search("[^su]s$", lemma) and not irregular:
            return [None]
        if lemma.endswith("man") and not re.search("(hu|sha|talis|cai|otto)man$", lemma):
            return [lemma[:-2] + "en"]
        # "brethren" and "cameras": the listed plural of a common noun is often the rarer one.
        return [irregular[0] if irregular and lemma not in ("brother", "camera") else add_ending(lemma, "s")]
    if part == "verb":
        third = lemma + "es" if re.search("(go|do)$", lemma) else add_ending(lemma, "s")
        ing = first_with("ing", irregular, add_ending(lemma, "ing"))
        return [first_with("s", irregular, third), *past_forms(lemma, irregular), ing]
    if part == "adj":
        one_syllable = len(re.findall("[aeiouy]+", lemma.removesuffix("e"))) == 1 and not lemma.endswith("ed")
        regular = one_syllable and not irregular
        return [first_with(end, irregular, add_ending(lemma, end) if regular else None) for end in ("er", "est")]
    return []


def encode(lemma: str, form: str | None) -> str:
    if form is None:
        return "-"
    shared = len(os.path.commonprefix([lemma, form]))
    return f"{len(lemma) - shared}{form[shared:]}"


def make_table(wordnet: Path) -> str:
    sense_counts, irregular = read_counts(wordnet), read_irregular(wordnet)
    synonyms = read_synonyms(wordnet, sense_counts)
    counts = {word: sense_counts[word].total() for word in synonyms}
    for word, others in synonyms.items():
        # Prefer words that WordNet's tagged corpus has seen, which a pretrained model will know too.
        synonyms[word] = [other for other in others if counts[other]] or others
    # A common word without synonyms stays, so that it is not taken for a rare one that is spelt alike.
    kept = {word for word, others in synonyms.items() if others or counts[word]}
    kept.update(other for others in synonyms.values() for other in others)
    order = sorted(kept, key=lambda word: (-counts[word], word[0], PARTS.index(word[1])))
    line_of = {word: line for line, word in enumerate(order)}
    lines = []
    for word in order:
        forms = [word[0], *(encode(word[0], form) for form in inflect(word, irregular[word]))]
        lines.append(" ".join(forms) + "\t" + " ".join(str(line_of[other]) for other in synonyms[word]))
    return "".join(line.rstrip() + "\n" for line in lines)


def read_licence(wordnet: Path) -> str:
    numbered = [line for line in (wordnet / "data.adv").read_text().splitlines() if line.startswith(" ")]
    notice = "".join(re.sub(r"^ +\d+ ", "", line).rstrip() + "\n" for line in numbered)
    return "synonyms.txt is made from WordNet 3.0, which carries this notice.\n\n" + notice


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"))
    wordnet = parser.parse_args().wordnet
    folder = Path(__file__).resolve().parent.parent / "resources" / "synonyms"
    (folder / "synonyms.txt").write_text(make_table(wordnet))
    (folder / "LICENSE").write_text(read_licence(wordnet))


if __name__ == "__main__":
    main()
