#pragma once

#include <QScrollArea>
#include <vector>

#include "ui/compare/reader/reading.h"

namespace outspan {

// A card for each model: its answer, scores, kind of error, candidates and votes.
class AnswerCards : public QScrollArea {
  Q_OBJECT

 public:
  explicit AnswerCards(QWidget* parent = nullptr);

  void show_reading(const Reading& reading);
  void toggle_candidates();
  // All that one card says, a line for each of its rows.
  QString card_text(std::size_t answer) const;

 Q_SIGNALS:
  void span_clicked(outspan::Span span);
  void kind_clicked(std::size_t model, outspan::ErrorKind kind);

 private:
  class Sheet;
  Sheet* sheet_;
};

}  // namespace outspan
