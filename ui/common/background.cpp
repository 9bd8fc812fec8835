#include "ui/common/background.h"

#include <QMetaMethod>

#include "ui/common/text.h"
#include "ui/common/widgets.h"

namespace outspan {
namespace {

int busy_count = 0;  // touched only on the window's thread

}  // namespace

Background::Background(QWidget* owner) : QObject(owner), owner_(owner) {
  thread_.setMaxThreadCount(1);
}

Background::~Background() {
  busy_count -= busy_ ? 1 : 0;
  thread_.clear();
  thread_.waitForDone();
}

bool Background::any_busy() {
  return busy_count > 0;
}

void Background::cancel() {
  ++latest_;
  thread_.clear();
  set_busy(false);
}

void Background::start(std::function<Delivery()> work) {
  thread_.clear();
  thread_.start([this, request = ++latest_, work = std::move(work)] {
    Delivery delivery;
    try {
      delivery = work();
    } catch (const std::exception&) {
      delivery = [error = std::current_exception()] { std::rethrow_exception(error); };
    }
    const auto deliver_if_latest = [this, request, delivery] {
      if (request == latest_) deliver(delivery);
    };
    QMetaObject::invokeMethod(this, deliver_if_latest, Qt::QueuedConnection);
  });
  set_busy(true);
}

void Background::deliver(const Delivery& delivery) {
  set_busy(false);
  try {
    delivery();
  } catch (const std::exception& error) {
    if (isSignalConnected(QMetaMethod::fromSignal(&Background::failed))) {
      Q_EMIT failed(qs(error.what()));
    } else {
      show_error(owner_, qs(error.what()));
    }
  }
}

void Background::set_busy(bool busy) {
  if (busy == busy_) return;
  busy_ = busy;
  busy_count += busy ? 1 : -1;
  Q_EMIT busy_changed(busy);
}

}  // namespace outspan
