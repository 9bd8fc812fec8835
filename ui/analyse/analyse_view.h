#pragma once

#include <QWidget>
#include <optional>
#include <string>

#include "core/analysis/comparison.h"
#include "ui/common/background.h"

class QComboBox;
class QLabel;
class QSpinBox;
class QStackedWidget;
class QTabBar;
class QVBoxLayout;

namespace outspan {

struct Analysed;
class Compared;
class EmptyState;
class MemberList;
struct PageControls;
struct Plots;
class SheetCard;

// Plots of the models and questions that Compare shows.
class AnalyseView : public QWidget {
  Q_OBJECT

 public:
  explicit AnalyseView(Compared& compared, QWidget* parent = nullptr);

  // By its title in analyse_pages().
  void show_page(const QString& title);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  // The filter from before a click, which comes back when the user does.
  struct Detour {
    std::string typed;
    std::string search;
    std::string opened;
  };

  QLayout* make_controls();
  QWidget* make_plots();
  void show_controls(const PageControls& controls, const Analysed& in);
  void fill_pair();
  void fill_splits();
  Analysed gather() const;
  void refresh();
  void show_message(const QString& title, const QString& advice);
  void keep_vote();
  void show_plots(Plots plots, const PageControls& controls);
  void open(const std::string& filter, const std::string& split);

  Compared& compared_;
  QStackedWidget* body_;
  EmptyState* message_;
  QTabBar* tabs_;
  QLabel* working_;
  QComboBox* from_;
  QComboBox* to_;
  QComboBox* measure_;
  QComboBox* rightness_;
  QSpinBox* accuracy_;
  QComboBox* fit_split_;
  QComboBox* plotted_;
  MemberList* members_;
  SheetCard* upper_;
  SheetCard* lower_;
  QVBoxLayout* cards_ = nullptr;
  QWidget* panel_ = nullptr;  // the page's own, between the cards
  std::ptrdiff_t runs_done_ = 0;
  std::optional<ComparedModel> vote_;  // of the members, while that page is shown
  std::optional<Detour> detour_;
  Background background_;
};

}  // namespace outspan
