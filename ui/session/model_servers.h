#pragma once

#include <QObject>
#include <chrono>
#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <string>

#include "core/experiment/query.h"

namespace outspan {

template <class Value>
struct ServerReply {
  Value value;
  QString error;  // a sentence; if it is not empty, `value` is
};

// Models that stay loaded, each in an `outspan serve` of its own. They answer one query at a time, since each uses
// every core, and those that are loaded go first. A server that dies is started again.
//
// A `model` is a Hub name or a folder; model_of() gives a predict step's. `done` is called later on this thread, unless
// `receiver` has been destroyed or has cancelled.
class ModelServers : public QObject {
  Q_OBJECT

 public:
  struct Limits {
    std::size_t loaded = 4;  // a further model takes the place of the one that was asked longest ago
    std::chrono::milliseconds idle = std::chrono::minutes(5);
  };

  explicit ModelServers(QObject* parent = nullptr);
  ~ModelServers() override;

  void ask(const std::string& model, const Query& query, QObject* receiver,
           std::function<void(ServerReply<Prediction>)> done);
  void explain(const std::string& model, const Query& query, const ExplainTarget& target, QObject* receiver,
               std::function<void(ServerReply<Explanation>)> done);
  // Drops all that `receiver` is waiting for. An explanation under way is stopped, which unloads its model.
  void cancel(const QObject* receiver);

  bool busy() const { return current_ || !waiting_.empty(); }
  void set_limits(Limits limits) { limits_ = limits; }
  // Of the model's server, if it has one.
  std::optional<qint64> process_id(const std::string& model) const;

 private:
  struct Job;
  class Server;

  void add(const std::string& model, const Json& line, QObject* receiver, std::function<void(const Json&)> done);
  void start_next();
  Server& server_for(const std::string& model);
  void read_reply(Server& server);
  void handle_exit(Server& server);
  void finish(const Json& reply);
  void retire(Server& server);

  Limits limits_;
  std::list<std::unique_ptr<Job>> waiting_;
  std::unique_ptr<Job> current_;
  std::list<Server*> servers_;  // the one asked last is first
};

}  // namespace outspan
