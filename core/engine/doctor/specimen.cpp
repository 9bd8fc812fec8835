#include "core/engine/doctor/specimen.h"

#include <ATen/ATen.h>
#include <ATen/CPUGeneratorImpl.h>

#include <cerrno>
#include <cstdlib>

#include "core/base/random.h"
#include "core/text/offsets.h"
#include "core/text/segments.h"

namespace outspan {
namespace {

constexpr int words = 990;

// Large enough that attention prefers some tokens to others.
at::Tensor random_weight(at::IntArrayRef shape, Random& random) {
  const double deviation = shape.size() > 1 ? 0.8 / std::sqrt(shape.back()) : 0.02;
  const double reach = deviation * std::sqrt(3.0);
  return at::empty(shape).uniform_(-reach, reach, at::detail::createCPUGenerator(random.next()));
}

std::string random_words(int count, Random& random) {
  std::string text;
  for (int word = 0; word < count; ++word) text += strf("{}w{:03}", word > 0 ? " " : "", random.below(words));
  return text;
}

}  // namespace

Specimen::Specimen(const Size& size, const Json& changes) {
  Json config{{"model_type", "distilbert"},        {"vocab_size", size.vocabulary},
              {"max_position_embeddings", 512},    {"dim", size.width},
              {"hidden_dim", size.inner_width},    {"n_layers", size.layers},
              {"n_heads", size.width / head_width}};
  config.update(changes);
  write_json(folder() / "config.json", config);
  write_json(folder() / "tokenizer_config.json", {{"tokenizer_class", "DistilBertTokenizer"}, {"do_lower_case", true}});
  std::string vocabulary = "[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\n";
  for (int word = 0; word < words; ++word) vocabulary += strf("w{:03}\n", word);
  write_file(folder() / "vocab.txt", vocabulary);
}

EncoderConfig Specimen::config_of(const Size& size) {
  return read_config(Specimen(size).folder() / "config.json");
}

Model Specimen::model() const {
  Model model{folder(), folder(), read_config(folder() / "config.json"), Tokenizer::load(folder())};
  Random random(0, "weights");
  for (const Part part : {Part::encoder, Part::qa_head}) {
    for (Slot slot : slots_of(model.config, part)) {
      slot.shape[0] *= std::ssize(slot.stored);
      const at::Tensor weight = random_weight(slot.shape, random);
      model.weights[slot.name] = slot.name.ends_with("norm.weight") ? weight + 1 : weight;
    }
  }
  return model;
}

Dataset random_questions(int count, int fewest, int most) {
  constexpr int word_bytes = 5;  // with its space
  Random random(0, "questions");
  Dataset dataset{"generated"};
  for (int index = 0; index < count; ++index) {
    const int length = fewest + static_cast<int>(random.below(most - fewest + 1));
    const std::string text = random_words(length, random);
    const std::size_t begin = word_bytes * random.below(length - 1);
    const std::size_t end = begin + 2 * word_bytes - 1;
    const Answer answer{text.substr(begin, end - begin), span_between(begin, end)};
    dataset.passages.push_back({"", text});
    dataset.questions.push_back(
        {std::to_string(index), random_words(5, random), static_cast<std::uint32_t>(index), {answer}});
  }
  return dataset;
}

std::vector<Predictions> made_up_lessons(const std::vector<Dataset>& data) {
  std::vector<Predictions> lessons;
  for (const Dataset& dataset : data) {
    Predictions& answers = lessons.emplace_back();
    for (const Question& question : dataset.questions) {
      const std::string& text = dataset.passage_of(question);
      const std::vector<Span> words = word_spans(text);
      answers.push_back({{{std::string(words.front().of(text)), words.front(), 0.7F},
                          {std::string(words.back().of(text)), words.back(), 0.3F}}});
    }
  }
  return lessons;
}

translation::Network random_translator(translation::Network::Family family, at::Device place) {
  using namespace translation;
  constexpr int heads = 2;
  constexpr int head_width = Specimen::head_width;
  constexpr int width = heads * head_width;
  Random random(0, "translator");
  const auto weight = [&](at::IntArrayRef shape) { return random_weight(shape, random).to(place); };
  const auto map = [&] { return Affine{weight({width, width}), weight({width})}; };
  const auto norm = [&] { return Affine{weight({width}) + 1, weight({width})}; };
  const auto attention = [&] { return AttentionBlock{map(), map(), map(), map(), norm()}; };
  const auto stack = [&] {
    const Layer layer{attention(), attention(), {.in = map(), .out = map(), .norm = norm()}};
    return Stack{heads, {layer}, norm(), weight({32, heads})};
  };
  return {.family = family,
          .embeddings = weight({words, width}),
          .encoder = stack(),
          .decoder = stack(),
          .output = {4 * weight({words, width})},
          .activation = at::silu,
          .embedding_scale = std::sqrt(width),
          .attention_scale = 1 / std::sqrt(head_width),
          .max_distance = 128,
          .end_token = 1};
}

}  // namespace outspan
