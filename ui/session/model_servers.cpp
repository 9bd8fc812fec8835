#include "ui/session/model_servers.h"

#include <QPointer>
#include <QProcess>
#include <QTimer>

#include "core/base/install.h"
#include "ui/common/text.h"

namespace outspan {
namespace {

template <class Value, class Read>
ServerReply<Value> reply_from(const Json& line, Read read) try {
  if (line.contains("error")) return {{}, qs(line["error"].get<std::string>())};
  return {read(line), {}};
} catch (const std::exception&) {
  return {{}, "The model's reply cannot be read; reinstall Outspan."};
}

}  // namespace

struct ModelServers::Job {
  std::string model;
  QByteArray line;
  bool slow = false;  // worth a reload to stop
  QPointer<QObject> receiver;
  std::function<void(const Json&)> done;
  bool retried = false;
};

class ModelServers::Server : public QProcess {
 public:
  Server(std::string name, QObject* parent) : QProcess(parent), model(std::move(name)) {
    setProgram(qs(outspan_program().string()));
    setArguments({"serve", "--model=" + qs(model)});
    // Intel's and LLVM's OpenMP threads spin for 200 ms after their work, just when the next model wants the cores.
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("KMP_BLOCKTIME", environment.value("KMP_BLOCKTIME", "2"));
    setProcessEnvironment(environment);
    idle.setSingleShot(true);
    connect(this, &QProcess::readyReadStandardError, this,
            [this] { said_ = (said_ + readAllStandardError()).right(4000); });
  }

  bool crashed() const { return error() != FailedToStart && exitStatus() == CrashExit; }

  std::string why_it_ended() {
    if (error() == FailedToStart) return strf("{} does not start; reinstall Outspan.", program().toStdString());
    const QString last = QString::fromUtf8(said_ + readAllStandardError()).trimmed().section('\n', -1);
    if (crashed() || !last.startsWith("outspan: ")) return "The model stopped abruptly; memory may be short.";
    return last.section(' ', 1).toStdString();
  }

  const std::string model;
  QTimer idle;

 private:
  QByteArray said_;
};

ModelServers::ModelServers(QObject* parent) : QObject(parent) {}

ModelServers::~ModelServers() {
  while (!servers_.empty()) retire(*servers_.front());
  for (QProcess* process : findChildren<QProcess*>()) process->waitForFinished();
}

void ModelServers::ask(const std::string& model, const Query& query, QObject* receiver,
                       std::function<void(ServerReply<Prediction>)> done) {
  add(model, query_to_json(query), receiver, [passage = query.passage, done = std::move(done)](const Json& reply) {
    done(reply_from<Prediction>(reply, [&](const Json& line) { return answers_from_json(line, passage); }));
  });
}

void ModelServers::explain(const std::string& model, const Query& query, const ExplainTarget& target, QObject* receiver,
                           std::function<void(ServerReply<Explanation>)> done) {
  Json line = query_to_json(query);
  line["explain"] = target_to_json(target, query.passage);
  add(model, line, receiver, [query, done = std::move(done)](const Json& reply) {
    const auto read = [&](const Json& json) { return explanation_from_json(json, query.question, query.passage); };
    done(reply_from<Explanation>(reply, read));
  });
}

void ModelServers::cancel(const QObject* receiver) {
  std::erase_if(waiting_, [&](const auto& job) { return job->receiver == receiver; });
  if (!current_ || current_->receiver != receiver) return;
  current_->receiver = nullptr;
  if (!current_->slow) return;
  retire(*servers_.front());
  finish({});
}

std::optional<qint64> ModelServers::process_id(const std::string& model) const {
  const auto found = std::ranges::find(servers_, model, &Server::model);
  return found == servers_.end() ? std::nullopt : std::optional((*found)->processId());
}

void ModelServers::add(const std::string& model, const Json& line, QObject* receiver,
                       std::function<void(const Json&)> done) {
  const std::string text = line.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
  waiting_.push_back(std::make_unique<Job>(
      Job{model, QByteArray::fromStdString(text), line.contains("explain"), receiver, std::move(done)}));
  // Later, so that the caller can queue every model first, and never hears of a failure before it returns.
  QTimer::singleShot(0, this, &ModelServers::start_next);
}

void ModelServers::start_next() {
  std::erase_if(waiting_, [](const auto& job) { return !job->receiver; });
  if (current_ || waiting_.empty()) return;
  // In plain order, more models than the limit would each be unloaded just before their turn.
  auto next = std::ranges::find_if(waiting_, [&](const auto& job) { return process_id(job->model).has_value(); });
  if (next == waiting_.end()) next = waiting_.begin();
  current_ = std::move(*next);
  waiting_.erase(next);
  Server& server = server_for(current_->model);
  server.idle.stop();
  if (server.state() == QProcess::NotRunning) server.start();
  if (current_) server.write(current_->line);
}

ModelServers::Server& ModelServers::server_for(const std::string& model) {
  if (const auto found = std::ranges::find(servers_, model, &Server::model); found != servers_.end()) {
    servers_.splice(servers_.begin(), servers_, found);
    return *servers_.front();
  }
  while (!servers_.empty() && servers_.size() >= limits_.loaded) retire(*servers_.back());
  auto* server = new Server(model, this);
  connect(server, &QProcess::readyReadStandardOutput, this, [this, server] { read_reply(*server); });
  connect(server, &QProcess::finished, this, [this, server] { handle_exit(*server); });
  connect(server, &QProcess::errorOccurred, this, [this, server](QProcess::ProcessError error) {
    if (error == QProcess::FailedToStart) handle_exit(*server);
  });
  connect(&server->idle, &QTimer::timeout, this, [this, server] { retire(*server); });
  return *servers_.emplace_front(server);
}

void ModelServers::read_reply(Server& server) {
  while (server.canReadLine()) {
    // A library may print a line of its own.
    const Json reply = Json::parse(server.readLine().toStdString(), nullptr, /*allow_exceptions=*/false);
    if (!reply.contains("id") || !current_ || current_->model != server.model) continue;
    server.idle.start(limits_.idle);
    return finish(reply);
  }
}

void ModelServers::handle_exit(Server& server) {
  const bool crashed = server.crashed();
  const std::string why = server.why_it_ended();
  retire(server);
  if (!current_ || current_->model != server.model) return;
  if (!crashed || std::exchange(current_->retried, true)) return finish({{"error", why}});
  waiting_.push_front(std::move(current_));
  start_next();
}

void ModelServers::finish(const Json& reply) {
  const std::unique_ptr<Job> job = std::move(current_);
  QTimer::singleShot(0, this, &ModelServers::start_next);
  if (job->receiver) job->done(reply);
}

void ModelServers::retire(Server& server) {
  servers_.remove(&server);
  server.idle.stop();
  server.disconnect(this);
  if (server.state() == QProcess::NotRunning) return server.deleteLater();
  connect(&server, &QProcess::finished, &server, &QObject::deleteLater);
  server.kill();
}

}  // namespace outspan
