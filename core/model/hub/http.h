#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "core/base/files.h"

namespace outspan::http {

struct Request {
  std::string url;
  std::string token;                  // never follows a redirect to another host
  std::chrono::seconds patience{60};  // for a server that has gone silent
};

struct Reply {
  long status = 0;
  std::string fault;  // why the reply is missing or cut short; empty if it is whole
  bool connected = true;
  std::map<std::string, std::string> headers;  // names in lower case
  std::string redirect;                        // made absolute
  std::chrono::seconds retry_after{0};         // from RateLimit or Retry-After

  bool ok() const { return fault.empty() && status / 100 == 2; }
  bool worth_retrying() const { return !fault.empty() || status == 408 || status == 429 || status >= 500; }
  // For messages: "HTTP 503" or "Could not resolve hostname".
  std::string cause() const;
  // Empty if absent.
  std::string header(const std::string& name) const;
};

// Does not follow redirects, because the Hub describes a file on the redirect itself.
Reply head(const Request& request);

struct Receiver {
  std::function<void()> restart;  // the server ignored the range, and sends the file from its start
  ByteSink write;
  std::function<void()> tick;  // at least once a second
};

// Passes on the file from byte `offset`. What the receiver throws ends the transfer and is thrown from here.
Reply get(const Request& request, std::int64_t offset, const Receiver& receiver);

// Paces the attempts at one request.
class Retries {
 public:
  // Waits, and says whether to try again. `tick` may throw to end the wait.
  bool wait_after(const Reply& reply, const std::function<void()>& tick);

 private:
  int failures_ = 0;
};

// "https://example.org:8080" of a longer address.
std::string origin_of(const std::string& url);

}  // namespace outspan::http
