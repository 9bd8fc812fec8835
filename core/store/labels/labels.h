#pragma once

#include <map>
#include <optional>

#include "core/base/json.h"
#include "core/base/names.h"
#include "core/data/dataset.h"
#include "core/store/workspace.h"

namespace outspan {

// Gold answers that the user gave or corrected. They lie over every dataset that has the question, whose file and
// results stay as they are. Each change is on disk when its call returns.

inline constexpr const char* typed_source = "typed";

struct Label {
  std::vector<Answer> answers;
  bool unanswerable = false;
  bool excluded = false;  // the question is left out of every later version
  Names sources;          // as Question::label_sources

  bool operator==(const Label&) const = default;
};

Label label_of(const Question& question);
std::string label_text(const Label& label);
Label label_from_text(const std::string& text);

// A question is known by its id, text and passage.
struct LabelKey {
  LabelKey(const Question& question, std::string_view passage);
  LabelKey(std::string id, std::int64_t wording) : id(std::move(id)), wording(wording) {}

  std::string id;
  std::int64_t wording = 0;
  auto operator<=>(const LabelKey&) const = default;
};

class Labels {
 public:
  Labels() = default;
  explicit Labels(const Workspace& workspace);

  // Null if the user has given none.
  const Label* find(const Question& question, std::string_view passage) const;
  // The user's, or else the question's own.
  Label in_force(const Question& question, std::string_view passage) const;
  // Whether the label in force would score or train otherwise than the question's own.
  bool changes(const Question& question, std::string_view passage) const;
  // With the labels in force, and without the questions that are excluded.
  Dataset applied_to(Dataset dataset) const;

  // Without a label, the question has its own again.
  void store(const Workspace& workspace, const LabelKey& key, const std::optional<Label>& label);

 private:
  std::map<LabelKey, Label> labels_;
};

}  // namespace outspan
