#include "ui/data/mrqa_bar.h"

#include <QBoxLayout>
#include <QProgressBar>
#include <QPushButton>
#include <QTimer>
#include <atomic>
#include <mutex>

#include "ui/common/controls.h"
#include "ui/common/text.h"
#include "ui/common/widgets.h"

namespace outspan {
namespace {

constexpr std::uint64_t split_seed = 42;

}  // namespace

// What the downloading thread and the window share.
struct MrqaBar::Job {
  std::atomic<bool> cancelled = false;
  std::mutex mutex;
  Progress latest{"Connecting…"};
};

MrqaBar::MrqaBar(QWidget* parent) : QWidget(parent), activity_(plain_label()), progress_(new QProgressBar) {
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins({});
  row->addWidget(activity_, 1);
  row->addWidget(progress_, 1);
  row->addWidget(button("Cancel", [this] { cancel(); }));
  hide();
  auto* timer = new QTimer(this);
  timer->setInterval(100);
  timer->callOnTimeout(this, [this] {
    const std::scoped_lock lock(job_->mutex);
    activity_->setText(qs(job_->latest.activity));
    progress_->setValue(static_cast<int>(100 * job_->latest.done / std::max<std::int64_t>(1, job_->latest.total)));
  });
  connect(&worker_, &Background::busy_changed, this, [this, timer](bool busy) {
    setVisible(busy);
    busy ? timer->start() : timer->stop();
  });
  connect(&worker_, &Background::failed, this, &MrqaBar::failed);
}

MrqaBar::~MrqaBar() {
  cancel();
}

void MrqaBar::start(const Path& folder, const std::vector<MrqaFile>& files) {
  cancel();
  job_ = std::make_shared<Job>();
  const auto report = [job = job_](const Progress& progress) {
    if (job->cancelled) throw Interrupted();
    const std::scoped_lock lock(job->mutex);
    job->latest = progress;
  };
  worker_.run([=] { get_mrqa(folder, split_seed, {.progress = report}, files); },
              [this, folder] { Q_EMIT finished(folder); });
}

void MrqaBar::cancel() {
  if (job_) job_->cancelled = true;
  worker_.cancel();
}

}  // namespace outspan
