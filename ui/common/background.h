#pragma once

#include <QObject>
#include <QThreadPool>
#include <functional>
#include <memory>
#include <type_traits>

namespace outspan {

// Runs one piece of work at a time off the window's thread. Only the latest request's result is delivered.
// Its destructor waits for running work, so declare it after the members that the work reads.
class Background : public QObject {
  Q_OBJECT

 public:
  // Errors appear in a message box over `owner`, unless something is connected to failed().
  explicit Background(QWidget* owner = nullptr);
  ~Background() override;

  // Calls `work()` on another thread, then `done(result)` on this one, unless run() or cancel() came in between.
  template <class Work, class Done>
  void run(Work work, Done done) {
    start([work = std::move(work), done = std::move(done)]() mutable -> Delivery {
      if constexpr (std::is_void_v<std::invoke_result_t<Work&>>) {
        work();
        return done;
      } else {
        auto result = std::make_shared<std::invoke_result_t<Work&>>(work());
        return [done, result]() mutable { done(std::move(*result)); };
      }
    });
  }

  // Discards the pending result.
  void cancel();
  bool busy() const { return busy_; }

  // Whether any Background is busy. Screenshots and tests wait for this to turn false.
  static bool any_busy();

 Q_SIGNALS:
  void busy_changed(bool busy);
  // `work` or `done` threw.
  void failed(const QString& message);

 private:
  using Delivery = std::function<void()>;

  void start(std::function<Delivery()> work);
  void deliver(const Delivery& delivery);
  void set_busy(bool busy);

  QWidget* owner_;
  quint64 latest_ = 0;
  bool busy_ = false;
  QThreadPool thread_;
};

}  // namespace outspan
