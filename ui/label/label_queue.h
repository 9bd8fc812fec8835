#pragma once

#include <QListWidget>

#include "ui/label/proposer.h"

namespace outspan {

// A collection's questions. Those without a label come first, the most doubtful at the top, once the models have
// answered them. They are asked one question at a time, while the list is in sight.
class LabelQueue : public QListWidget {
  Q_OBJECT

 public:
  // The collection must outlive it.
  LabelQueue(Session& session, const Dataset& collection, Proposer& proposer, QWidget* parent = nullptr);

  // After the collection's questions, or the models, have changed.
  void reload();
  // The most doubtful question that has no label, other than `except`.
  std::optional<std::size_t> next_open(std::optional<std::size_t> except) const;
  void point_at(std::optional<std::size_t> question);
  // "12 of 40 labelled".
  QString progress() const;

 Q_SIGNALS:
  void chosen(std::size_t question);
  void progressed();
  // Every question without a label now has its place.
  void ranked();

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void show_labels();
  void rank_next();
  void sort();

  Session& session_;
  const Dataset& collection_;
  Proposer& proposer_;
  std::vector<QListWidgetItem*> items_;        // by question
  std::vector<bool> open_;                     // it has no label, and is not excluded
  std::vector<std::optional<double>> doubts_;  // of those that have been ranked
  std::size_t unranked_ = 0;                   // no open question before this one lacks its doubt
};

}  // namespace outspan
