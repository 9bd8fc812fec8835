#pragma once

#include "core/base/files.h"
#include "core/experiment/engine.h"

namespace outspan {

// One question, put to a user's own documents.

struct DocumentQuestion {
  std::string model;
  std::string question;
  std::vector<Path> files;                               // as list_documents() gives them
  PredictSettings settings{.spacing = Spacing::single};  // documents are often wrapped
  int answers = 5;
  std::optional<std::int64_t> most_passages = 30;  // of a larger collection, only the best are read
};

struct DocumentAnswer {
  std::size_t file = 0;
  std::string text;
  std::int64_t start = 0;  // code points in the file
  std::int64_t end = 0;
  std::int64_t line = 1;
  double probability = 0;  // among the spans of all the passages that were read
  std::string sentence;
};

struct DocumentAnswers {
  std::vector<DocumentAnswer> answers;  // best first; none if the model may abstain, and does on every passage
  std::int64_t passages = 0;
  std::int64_t passages_read = 0;
};

// Among several files, one that cannot be read is passed over with a warning.
DocumentAnswers ask_documents(const DocumentQuestion& asked, Engine& engine, const Reporter& reporter);

}  // namespace outspan
