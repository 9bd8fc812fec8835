#pragma once

#include <QAbstractSlider>
#include <QWidget>
#include <memory>
#include <vector>

#include "ui/compare/passage/marked_reading.h"

namespace outspan {

class PassageColumn;
class PassagePane;

// A passage with an underline lane for each model, or a column for the gold answer and one for each model. Columns
// that do not fit beside each other go on in further rows, so that none is out of sight.
class PassageView : public QWidget {
 public:
  explicit PassageView(QWidget* parent = nullptr);

  void show_reading(const Reading& reading, std::vector<Shade> shades = {});
  void set_side_by_side(bool side_by_side);
  bool side_by_side() const { return side_by_side_; }
  // Whether nothing is folded away. It holds from one question to the next.
  void set_whole(bool whole);
  bool whole() const { return whole_; }

  void scroll_to_gold();
  void scroll_to_answer(std::size_t answer);
  void scroll_panes(QAbstractSlider::SliderAction way);
  // Unfolds a span, selects it and scrolls to it.
  void select(Span span);

  // Those in sight: the one with the lanes, or the columns' in order.
  std::vector<PassagePane*> panes() const;
  PassagePane& pane_of(std::size_t answer) const;

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  bool has_gold_column() const { return !passage_->gold.empty(); }
  std::size_t column_count() const;
  void present();
  void place_panes();

  std::string utf8_;
  std::shared_ptr<const MarkedPassage> passage_ = std::make_shared<MarkedPassage>();
  bool side_by_side_ = false;
  bool whole_ = false;
  PassagePane* lanes_;
  std::vector<PassageColumn*> columns_;  // those beyond column_count() are hidden
};

}  // namespace outspan
