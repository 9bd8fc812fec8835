#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "core/base/descriptor.h"

namespace outspan::test {

struct HttpRequest {
  std::string method;
  std::string path;
  std::map<std::string, std::string> headers;  // names in lower case
};

struct HttpReply {
  int status = 200;
  std::string body;
  std::map<std::string, std::string> headers;
  std::optional<std::size_t> break_after;  // bytes of the body sent before the connection drops
};

// Answers on a free loopback port, from a thread of its own, until it is destroyed.
class HttpServer {
 public:
  using Handler = std::function<HttpReply(const HttpRequest&)>;

  explicit HttpServer(Handler handler);
  ~HttpServer();

  // "http://127.0.0.1:PORT"
  std::string url() const;
  std::vector<HttpRequest> requests() const;

 private:
  void answer(const Descriptor& connection);

  Handler handler_;
  Descriptor socket_;
  int port_ = 0;
  mutable std::mutex mutex_;
  std::vector<HttpRequest> requests_;
  std::thread thread_;
};

// A file's contents, or the part that the request's Range header asks for.
HttpReply file_reply(const HttpRequest& request, const std::string& contents);

}  // namespace outspan::test
