#include "tests/support/http_server.h"

#include <arpa/inet.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "core/base/error.h"

namespace outspan::test {
namespace {

HttpRequest read_request(const Descriptor& connection) {
  std::string text;
  std::array<char, 4096> buffer{};
  while (text.find("\r\n\r\n") == std::string::npos) {
    const ssize_t count = ::recv(connection.get(), buffer.data(), buffer.size(), 0);
    if (count <= 0) break;
    text.append(buffer.data(), count);
  }
  std::erase(text, '\r');
  std::istringstream lines(text);
  HttpRequest request;
  std::string name;
  lines >> request.method >> request.path >> name;
  while (std::getline(lines >> std::ws, name, ':')) {
    std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::tolower(letter); });
    std::getline(lines >> std::ws, request.headers[name]);
  }
  return request;
}

}  // namespace

HttpServer::HttpServer(Handler handler)
    : handler_(std::move(handler)), socket_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  if (::bind(socket_.get(), generic, size) != 0 || ::listen(socket_.get(), 16) != 0 ||
      ::getsockname(socket_.get(), generic, &size) != 0) {
    throw Error("The test server cannot listen on loopback.");
  }
  port_ = ntohs(address.sin_port);
  thread_ = std::thread([this] {
    while (const Descriptor connection{::accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC)}) answer(connection);
  });
}

HttpServer::~HttpServer() {
  ::shutdown(socket_.get(), SHUT_RDWR);  // makes accept return
  thread_.join();
}

std::string HttpServer::url() const {
  return strf("http://127.0.0.1:{}", port_);
}

std::vector<HttpRequest> HttpServer::requests() const {
  const std::lock_guard guard(mutex_);
  return requests_;
}

void HttpServer::answer(const Descriptor& connection) {
  const HttpRequest request = read_request(connection);
  {
    const std::lock_guard guard(mutex_);
    requests_.push_back(request);
  }
  const HttpReply reply = handler_(request);
  std::string text =
      strf("HTTP/1.1 {} Reply\r\nConnection: close\r\nContent-Length: {}\r\n", reply.status, reply.body.size());
  for (const auto& [name, value] : reply.headers) text += strf("{}: {}\r\n", name, value);
  text += "\r\n";
  if (request.method != "HEAD") text += reply.body.substr(0, reply.break_after.value_or(reply.body.size()));
  ::send(connection.get(), text.data(), text.size(), MSG_NOSIGNAL);
}

HttpReply file_reply(const HttpRequest& request, const std::string& contents) {
  const auto range = request.headers.find("range");
  if (range == request.headers.end()) return {.body = contents};
  const std::size_t first = std::stoul(range->second.substr(std::string_view("bytes=").size()));
  if (first >= contents.size()) return {.status = 416};
  return {206,
          contents.substr(first),
          {{"Content-Range", strf("bytes {}-{}/{}", first, contents.size() - 1, contents.size())}}};
}

}  // namespace outspan::test
