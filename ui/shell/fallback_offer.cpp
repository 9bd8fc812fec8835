#include "ui/shell/fallback_offer.h"

#include <QBoxLayout>

#include "core/experiment/fallback.h"
#include "ui/common/controls.h"
#include "ui/common/text.h"
#include "ui/common/widgets.h"

namespace outspan {

FallbackOffer::FallbackOffer(const std::function<void()>& check, QWidget* parent)
    : QWidget(parent), notice_(new Notice) {
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(10, 8, 10, 0);
  row->addWidget(notice_, 1);
  row->addWidget(button("Find out why…", [this, check] {
    hide();
    check();
  }));
  row->addWidget(button("Not now", [this] { hide(); }));
  hide();
}

void FallbackOffer::show_runs(const Snapshot& snapshot) {
  const auto fell_back = [](const StepProgress& step) { return step.device.ends_with(fallback_mark); };
  for (const Run& run : snapshot.runs) {
    // The check would look at this machine, and not at a cluster's node.
    if (run.executor != Executor::local) continue;
    if (run.alive() || run.state == RunState::queued) watched_.insert(run.id);
    if (!watched_.contains(run.id) || !std::ranges::any_of(run.steps, fell_back)) continue;
    if (!offered_.insert(run.id).second) continue;
    notice_->say(qs(strf("{} fell back to the CPU, because no GPU could be used.", run.name)), Notice::Tone::warning);
    show();
  }
}

void FallbackOffer::forget() {
  watched_.clear();
  offered_.clear();
  hide();
}

}  // namespace outspan
