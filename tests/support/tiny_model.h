#pragma once

#include <string>

#include "tests/support/paths.h"

// Models with random weights, 32 wide and 2 deep, that train and answer in milliseconds. Both have a QA and a masked-LM
// head and 512 positions, and their small vocabulary spells any ASCII text. tests/reference/encoders.py makes them.

namespace outspan::test {

// The folder of an uncased DistilBERT.
inline std::string tiny_model() {
  return fixture("models/distilbert");
}

// The folder of an uncased BERT.
inline std::string tiny_bert() {
  return fixture("models/bert");
}

// Six short questions in SQuAD form, which the models' reference values are computed on.
inline Path tiny_questions() {
  return fixture("models/questions.json");
}

}  // namespace outspan::test
