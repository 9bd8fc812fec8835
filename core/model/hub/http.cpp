#include "core/model/hub/http.h"

#include <curl/curl.h>

#include <algorithm>
#include <exception>
#include <memory>
#include <regex>
#include <thread>
#include <utility>

#include "core/base/error.h"
#include "core/base/install.h"
#include "core/base/interrupt.h"
#include "core/model/hub/environment.h"
#include "core/text/unicode.h"

namespace outspan::http {
namespace {

using namespace std::chrono_literals;

constexpr int max_attempts = 5;
constexpr std::chrono::milliseconds first_pause = 200ms;
constexpr std::chrono::milliseconds longest_pause = 5min + 1s;  // the Hub's quotas last five minutes

// The header lists quotas as in `"api";r=0;t=55`: `r` requests remain until `t` seconds from now. The Hub sends it with
// every reply, so only a quota that is used up asks for a wait.
std::chrono::seconds quota_wait(const Reply& reply) {
  static const std::regex used_up(R"(; ?r ?= ?0 ?; ?t ?= ?(\d{1,9}))");
  const std::string quotas = reply.header("ratelimit");
  std::smatch found;
  if (reply.status != 429 || !std::regex_search(quotas, found, used_up)) return 0s;
  return std::chrono::seconds(std::stol(found[1])) + 1s;  // `t` is rounded down
}

class Transfer {
 public:
  explicit Transfer(const Request& request) {
    static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
    if (started == CURLE_OK) curl_.reset(curl_easy_init());
    if (!curl_) throw Error("libcurl could not start; check its installation.");
    set(CURLOPT_URL, request.url.c_str());
    set(CURLOPT_PROTOCOLS_STR, "http,https");
    set(CURLOPT_USERAGENT, ("outspan/" + version()).c_str());
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_CONNECTTIMEOUT, 10L);
    set(CURLOPT_LOW_SPEED_LIMIT, 1L);
    set(CURLOPT_LOW_SPEED_TIME, static_cast<long>(request.patience.count()));
    set(CURLOPT_NOPROGRESS, 0L);
    set(CURLOPT_XFERINFOFUNCTION, on_tick);
    set(CURLOPT_XFERINFODATA, this);
    if (!request.token.empty()) {
      set(CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
      set(CURLOPT_XOAUTH2_BEARER, request.token.c_str());
    }
    // The curl program reads these variables, but the library does not. The last one set wins.
    for (const char* name : {"SSL_CERT_FILE", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE"}) {
      if (const auto file = environment(name)) set(CURLOPT_CAINFO, file->c_str());
    }
    if (const auto folder = environment("SSL_CERT_DIR")) set(CURLOPT_CAPATH, folder->c_str());
  }

  Reply head() {
    set(CURLOPT_NOBODY, 1L);
    return perform();
  }

  Reply get(std::int64_t offset, const Receiver& receiver) {
    receiver_ = &receiver;
    if (offset > 0) set(CURLOPT_RANGE, strf("{}-", offset).c_str());
    set(CURLOPT_FOLLOWLOCATION, 1L);
    set(CURLOPT_MAXREDIRS, 10L);
    set(CURLOPT_FAILONERROR, 1L);
    set(CURLOPT_BUFFERSIZE, 1L << 19);
    set(CURLOPT_WRITEFUNCTION, on_bytes);
    set(CURLOPT_WRITEDATA, this);
    return perform();
  }

 private:
  template <class Value>
  void set(CURLoption option, Value value) {
    curl_easy_setopt(curl_.get(), option, value);
  }

  template <class Value>
  Value info(CURLINFO name) const {
    Value value{};
    curl_easy_getinfo(curl_.get(), name, &value);
    return value;
  }

  Reply perform() {
    const CURLcode code = curl_easy_perform(curl_.get());
    if (thrown_) std::rethrow_exception(thrown_);
    Reply reply{.status = info<long>(CURLINFO_RESPONSE_CODE)};
    if (code != CURLE_OK && code != CURLE_HTTP_RETURNED_ERROR) reply.fault = curl_easy_strerror(code);
    reply.connected = info<long>(CURLINFO_REQUEST_SIZE) > 0;
    if (const char* target = info<char*>(CURLINFO_REDIRECT_URL)) reply.redirect = target;
    for (curl_header* header = nullptr; (header = curl_easy_nextheader(curl_.get(), CURLH_HEADER, -1, header));) {
      reply.headers[lowercase(header->name)] = header->value;
    }
    const std::chrono::seconds asked_wait(info<curl_off_t>(CURLINFO_RETRY_AFTER));
    reply.retry_after = std::max(asked_wait, quota_wait(reply));
    return reply;
  }

  // An exception may not unwind through libcurl, so it is kept until the transfer has ended.
  bool succeeds(const std::function<void()>& action) {
    try {
      action();
    } catch (...) {
      thrown_ = std::current_exception();
    }
    return !thrown_;
  }

  static int on_tick(void* data, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
    auto& self = *static_cast<Transfer*>(data);
    return !self.succeeds([&] {
      throw_if_interrupted();
      if (self.receiver_) self.receiver_->tick();
    });
  }

  static std::size_t on_bytes(char* bytes, std::size_t, std::size_t count, void* data) {
    auto& self = *static_cast<Transfer*>(data);
    const bool written = self.succeeds([&] {
      const bool first = !std::exchange(self.receiving_, true);
      if (first && self.info<long>(CURLINFO_RESPONSE_CODE) != 206) self.receiver_->restart();
      self.receiver_->write({bytes, count});
    });
    return written ? count : CURL_WRITEFUNC_ERROR;
  }

  std::unique_ptr<CURL, void (*)(CURL*)> curl_{nullptr, curl_easy_cleanup};
  const Receiver* receiver_ = nullptr;
  bool receiving_ = false;
  std::exception_ptr thrown_;
};

}  // namespace

std::string Reply::cause() const {
  return fault.empty() ? strf("HTTP {}", status) : fault;
}

std::string Reply::header(const std::string& name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? "" : found->second;
}

Reply head(const Request& request) {
  return Transfer(request).head();
}

Reply get(const Request& request, std::int64_t offset, const Receiver& receiver) {
  return Transfer(request).get(offset, receiver);
}

bool Retries::wait_after(const Reply& reply, const std::function<void()>& tick) {
  if (!reply.worth_retrying() || ++failures_ == max_attempts) return false;
  const auto pause =
      std::clamp<std::chrono::milliseconds>(reply.retry_after, first_pause * (1 << (failures_ - 1)), longest_pause);
  for (auto waited = 0ms; waited < pause; waited += 100ms) {
    throw_if_interrupted();
    tick();
    std::this_thread::sleep_for(100ms);
  }
  return true;
}

std::string origin_of(const std::string& url) {
  const std::size_t scheme = url.find("://");
  return url.substr(0, url.find('/', scheme == std::string::npos ? 0 : scheme + 3));
}

}  // namespace outspan::http
