#include "core/model/hub/download.h"

#include <atomic>
#include <future>

#include "core/base/clock.h"
#include "core/base/error.h"
#include "core/base/hash.h"
#include "core/base/interrupt.h"
#include "core/base/random.h"
#include "tests/support/http_server.h"
#include "tests/support/test.h"

using namespace outspan;
using namespace outspan::test;

namespace {

const std::string contents = [] {
  Random random(1, "contents");
  std::string bytes(100'000, '\0');
  for (char& byte : bytes) byte = static_cast<char>(random.next());
  return bytes;
}();

RemoteFile remote_at(const HttpServer& server) {
  return {"weights", {server.url() + "/file"}, contents.size(), sha256(contents)};
}

HttpReply whole(const HttpRequest& request) {
  return file_reply(request, contents);
}

}  // namespace

class DownloadTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void brokenDownloadGoesOnFromWhereItBroke() {
    const HttpServer server([](const HttpRequest& request) {
      HttpReply reply = whole(request);
      reply.break_after = 15'000;
      return reply;
    });
    const TempDir folder;
    Progress last;
    download(remote_at(server), folder / "file", {.progress = [&](const Progress& progress) { last = progress; }});
    QVERIFY(read_file(folder / "file") == contents);
    QCOMPARE(server.requests().size(), 7);
    QCOMPARE(server.requests().back().headers.at("range"), "bytes=90000-");
    QCOMPARE(last.done, 100'000);
    QCOMPARE(last.total, 100'000);
  }

  void serverThatIgnoresRangesStartsTheFileAgain() {
    const HttpServer server([](const HttpRequest&) { return HttpReply{.body = contents}; });
    const TempDir folder;
    folder.write("file.partial", contents.substr(0, 500));
    download(remote_at(server), folder / "file", {});
    QVERIFY(read_file(folder / "file") == contents);
    QCOMPARE(server.requests().size(), 1);
  }

  void damagedLeftoversAreReplaced() {
    const HttpServer server(whole);
    for (const std::size_t size : {500, 100'000, 200'000}) {
      const TempDir folder;
      folder.write("file.partial", std::string(size, 'x'));
      download(remote_at(server), folder / "file", {});
      QVERIFY(read_file(folder / "file") == contents);
    }
  }

  void wrongBytesNeverBecomeTheFile() {
    for (const auto& [size, message] : {std::pair{100, "does not match its checksum"},
                                        {100'000, "does not match its checksum"},
                                        {100'001, "sent more bytes"}}) {
      const HttpServer server([&](const HttpRequest&) { return HttpReply{.body = std::string(size, 'x')}; });
      const TempDir folder;
      VERIFY_CONTAINS(error_of([&] { download(remote_at(server), folder / "file", {}); }), message);
      QVERIFY(!fs::exists(folder / "file"));
      QCOMPARE(folder_size(folder.path()), 0);
    }
  }

  void busyServerIsAskedAgainWhenItSays() {
    std::atomic<int> count = 0;
    const HttpServer server([&](const HttpRequest& request) {
      if (++count == 1) return HttpReply{429, "busy", {{"Retry-After", "1"}}};
      return count == 2 ? HttpReply{503, "down"} : whole(request);
    });
    const TempDir folder;
    const Stopwatch watch;
    download(remote_at(server), folder / "file", {});
    QVERIFY(watch.seconds() >= 1);
    QVERIFY(read_file(folder / "file") == contents);
  }

  void downloadThatKeepsFailingSaysSoAndResumesLater() {
    std::atomic<bool> down = true;
    const HttpServer server([&](const HttpRequest& request) {
      if (!down) return whole(request);
      return request.headers.contains("range") ? HttpReply{503} : HttpReply{.body = contents, .break_after = 300};
    });
    const TempDir folder;
    VERIFY_CONTAINS(error_of([&] { download(remote_at(server), folder / "file", {}); }),
                    "(HTTP 503); check the network and run again");
    down = false;
    download(remote_at(server), folder / "file", {});
    QCOMPARE(server.requests().back().headers.at("range"), "bytes=300-");
    QVERIFY(read_file(folder / "file") == contents);
  }

  void stopKeepsWhatHasArrived() {
    const HttpServer server([](const HttpRequest&) { return HttpReply{.body = contents, .break_after = 300}; });
    const TempDir folder;
    const Reporter stopper{.progress = [](const Progress& progress) { set_interrupted(progress.done == 300); }};
    const std::string error = error_of([&] { download(remote_at(server), folder / "file", stopper); });
    set_interrupted(false);
    QCOMPARE(error, Interrupted().what());
    QCOMPARE(fs::file_size(folder / "file.partial"), 300);
  }

  void rivalsDownloadAFileOnce() {
    const HttpServer server([](const HttpRequest& request) {
      std::this_thread::sleep_for(std::chrono::milliseconds(200));
      return whole(request);
    });
    const TempDir folder;
    std::vector<std::future<void>> rivals(4);
    for (auto& rival : rivals)
      rival = std::async(std::launch::async, [&] { download(remote_at(server), folder / "file", {}); });
    for (auto& rival : rivals) rival.get();
    QVERIFY(read_file(folder / "file") == contents);
    QCOMPARE(server.requests().size(), 1);
  }
};

OUTSPAN_TEST(DownloadTest);
#include "download_test.moc"
