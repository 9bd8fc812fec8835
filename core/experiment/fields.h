#pragma once

#include <concepts>
#include <limits>
#include <map>
#include <type_traits>

#include "core/data/augment/augment.h"
#include "core/experiment/settings.h"

// One table for each settings struct. Experiment files, step identities, command-line options and the Launch form all
// come from it, so a new setting is added here and nowhere else.

namespace outspan {

struct Field {
  const char* key;  // in files; the option is "--" and the key with hyphens for underscores
  const char* help;
  double least = 0;  // of a number
  double most = std::numeric_limits<double>::max();
  const char* unset = "";  // what happens without a value, if the member has no default
};

template <class Settings, class Plain>
concept MaybeConst = std::same_as<std::remove_const_t<Settings>, Plain>;

// Calls visit(field, member) for each setting.
void for_each_field(MaybeConst<TrainSettings> auto& s, auto&& visit) {
  visit(Field{"method", "What to train for"}, s.method);
  visit(Field{"lr", "AdamW's learning rate", 0, 1e6}, s.lr);
  visit(Field{"epochs", "Passes over the data; may be a fraction", 1e-9, 1e6}, s.epochs);
  visit(Field{"steps", "Number of updates, in place of epochs", 1, 1e9, "as many as the epochs take"}, s.updates);
  visit(Field{"batch_size", "Windows in a batch", 1, 65536}, s.batch_size);
  visit(Field{"seed", "Decides order, dropout, masks and new weights", 0, 9e15}, s.seed);
  visit(Field{"order", "Shuffled, or a curriculum by passage length or word rarity"}, s.order);
  visit(Field{"eval_every", "Updates between evaluations", 1, 1e9, "a fifth of the run"}, s.eval_every);
  visit(Field{"accumulate", "Batches in one update", 1, 65536}, s.accumulate);
  visit(Field{"warmup", "Share of the updates over which the rate rises", 0, 1}, s.warmup);
  visit(Field{"decay", "How the rate falls after the warm-up"}, s.decay);
  visit(Field{"weight_decay", "AdamW's weight decay", 0, 1}, s.weight_decay);
  visit(Field{"clip", "Largest gradient norm", 1e-9, std::numeric_limits<double>::max(), "no clipping"}, s.clip);
  visit(Field{"dropout", "Dropout everywhere", 0, 0.9, "the model's own"}, s.dropout);
  visit(Field{"max_length", "Tokens in a window", 16, 8192}, s.max_length);
  visit(Field{"overlap", "Passage tokens that neighbouring windows share", 0, 8192}, s.overlap);
  visit(Field{"empty_windows", "Share that is kept of the windows that miss their question's answer", 0, 1},
        s.empty_windows);
  visit(Field{"short_repeats", "An epoch meets a short window as often as it fits in max_length, up to this", 1, 100},
        s.short_repeats);
  visit(Field{"mention", "Where an answer is repeated: train on the labelled place, or the starting model's choice"},
        s.mention);
  visit(Field{"freeze", "Share of the layers, from the lowest, that stay as they are, with the embeddings", 0, 1,
              "train everything"},
        s.freeze);
  visit(Field{"layer_decay", "Each layer's rate, as a share of that of the layer above", 1e-3, 1}, s.layer_decay);
  visit(Field{"interpolate", "Share of the starting weights in the model that is evaluated and saved", 0, 1},
        s.interpolate);
  visit(Field{"temperature", "Distillation: softens the teachers' and the student's answers", 0.1, 100}, s.temperature);
  visit(Field{"gold_weight", "Distillation: weight of the gold loss; the teachers get the rest", 0, 1}, s.gold_weight);
  visit(Field{"agreement", "Distillation: least F1 of the teachers' answer for a copy to be kept", 0, 100},
        s.agreement);
  visit(Field{"mask_share", "Share of the tokens that masked LM masks", 1e-9, 1}, s.mask_share);
  visit(Field{"masking", "What a masked token becomes"}, s.masking);
  visit(Field{"mlm_head", "Model that lends its masked-LM head to one that has none", 0, 1e12, "a new head"},
        s.mlm_head);
  visit(Field{"long_passages", "Masked LM alone: slide windows over a passage, or keep only its first"},
        s.long_passages);
  visit(Field{"inner_lr", "Meta-learning: the inner SGD rate", 1e-12, 1e6}, s.inner_lr);
  visit(Field{"inner_steps", "Meta-learning: SGD steps on a task", 1, 1000}, s.inner_steps);
  visit(Field{"tasks", "Meta-learning: tasks in one update", 1, 1000}, s.tasks);
  visit(Field{"task_sampling", "Meta-learning: draw datasets equally or by size"}, s.task_sampling);
}

void for_each_field(MaybeConst<PredictSettings> auto& s, auto&& visit) {
  visit(Field{"decoder", "cs224n never gives a one-token answer, as in the papers"}, s.decoder);
  visit(Field{"max_length", "Tokens in a window", 16, 8192}, s.max_length);
  visit(Field{"overlap", "Passage tokens that neighbouring windows share", 0, 8192}, s.overlap);
  visit(Field{"candidates", "Answers kept for each question", 1, 400}, s.candidates);
  visit(Field{"quantize", "int8 answers faster on a CPU, and changes a few answers"}, s.quantize);
  visit(Field{"max_answer_tokens", "Most tokens in an answer", 1, 1e6}, s.max_answer_tokens);
  visit(Field{"no_answer", "Whether the model may abstain; auto lets it if a question is labelled unanswerable"},
        s.no_answer);
  visit(Field{"no_answer_threshold", "It abstains when its no-answer logits beat the best span's by more than this",
              -1e12, 1e12},
        s.no_answer_threshold);
  visit(
      Field{"readings", "2 or 3 read the sentences around the best answers again, which helps on long passages", 1, 3},
      s.readings);
  visit(Field{"spacing", "single reads line breaks and runs of spaces as one space, in training too"}, s.spacing);
}

void for_each_field(MaybeConst<AugmentSettings> auto& s, auto&& visit) {
  visit(Field{"method", "How copies are made"}, s.method);
  visit(Field{"copies", "Copies of each example", 1, 1000, "2 for synonyms, else 1"}, s.copies);
  visit(Field{"seed", "Decides every random choice", 0, 9e15}, s.seed);
  visit(Field{"passages", "Share of the passages that get copies", 1e-9, 1}, s.passages);
  visit(Field{"replace", "Share of the words replaced", 0, 1, "0.15 for words, 0.2 for synonyms"}, s.replace);
  visit(Field{"insert", "Words: synonyms inserted, as a share of the words", 0, 1}, s.insert);
  visit(Field{"delete", "Words: share of the words deleted", 0, 1}, s.remove);
  visit(Field{"swaps", "Words: pairs of words swapped in a passage", 0, 1e6}, s.swaps);
  visit(Field{"swap_share", "Words: swaps as a share of the words, in place of a count", 0, 1, "use the count"},
        s.swap_share);
  visit(Field{"forward", "Back-translation: the model that translates out of English"}, s.forward);
  visit(Field{"backward", "Back-translation: the model that translates back"}, s.backward);
  visit(Field{"language", "Back-translation: the language that a T5 model is asked for"}, s.language);
  visit(Field{"beams", "Back-translation: width of the beam search", 1, 64}, s.beams);
  visit(Field{"temperature", "Back-translation: sample at this temperature instead of searching", 1e-3, 10, "search"},
        s.temperature);
  visit(Field{"max_tokens", "Back-translation: most tokens in a translated piece", 8, 512}, s.max_tokens);
}

// The keys above that a method of augmentation reads.
inline Names settings_of(Augmentation method) {
  const std::map<Augmentation, Names> own = {
      {Augmentation::words, {"replace", "insert", "delete", "swaps", "swap_share"}},
      {Augmentation::synonyms, {"replace"}},
      {Augmentation::questions, {}},
      {Augmentation::back_translation, {"forward", "backward", "language", "beams", "temperature", "max_tokens"}},
  };
  Names keys = own.at(method);
  keys.insert(keys.end(), {"copies", "seed", "passages"});
  return keys;
}

}  // namespace outspan
