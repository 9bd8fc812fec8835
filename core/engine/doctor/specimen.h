#pragma once

#include "core/analysis/prediction.h"
#include "core/base/json.h"
#include "core/base/scratch.h"
#include "core/data/dataset.h"
#include "core/engine/encoders/model.h"
#include "core/engine/translation/network.h"

// The models and questions that the doctor makes up. They are the same on every machine.

namespace outspan {

// A model folder, which is removed with this object. It starts without weights.
class Specimen {
 public:
  // As in nearly every real model, since a GPU has other kernels for each width.
  static constexpr int head_width = 64;

  struct Size {
    int vocabulary, width, inner_width, layers;
  };
  static constexpr Size small{1001, 256, 512, 2};  // just wide enough to run in 16 bits
  static constexpr Size distilbert{30522, 768, 3072, 6};

  // `changes` are made to DistilBERT's config.json.
  explicit Specimen(const Size& size, const Json& changes = Json::object());

  static EncoderConfig config_of(const Size& size);

  const Path& folder() const { return folder_.path(); }
  // With random weights and a question-answering head.
  Model model() const;

 private:
  ScratchFolder folder_;
};

// Each question has a passage of its own, of `fewest` to `most` tokens.
Dataset random_questions(int count, int fewest, int most);

// A teacher's answers to each dataset: a passage's first word, or else its last.
std::vector<Predictions> made_up_lessons(const std::vector<Dataset>& data);

translation::Network random_translator(translation::Network::Family family, at::Device place);

}  // namespace outspan
