#pragma once

#include <QTextEdit>

#include "core/data/dataset.h"

namespace outspan {

// One question and its passage, standing alone.
struct Example {
  Question question;
  std::string passage;
};

// The words of `edited` that are not part of the longest sequence that it shares with `original`.
std::vector<Span> changed_words(std::string_view original, std::string_view edited);

// Shows an example with its answer highlighted.
class ExamplePane : public QTextEdit {
 public:
  explicit ExamplePane(QWidget* parent = nullptr);

  // With an `original`, the words that differ from it are marked.
  void show_example(const Example& example, const Example* original = nullptr);
  void show_message(const QString& message);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  void scroll_to_answer();
  void write(std::string_view text, const QTextCharFormat& plain, std::optional<Span> answer,
             const std::vector<Span>& changes);

  int answer_position_ = 0;  // in the document; 0 without one
};

}  // namespace outspan
