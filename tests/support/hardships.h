#pragma once

#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <utility>

#include "core/base/error.h"
#include "core/base/files.h"

// Disks that refuse, for as long as one of these lives. Child processes inherit the trouble.

namespace outspan::test {

// No file can be written beyond `bytes`.
class FullDisk {
 public:
  explicit FullDisk(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    ::getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit{bytes, before_.rlim_max};
    ::setrlimit(RLIMIT_FSIZE, &limit);
  }
  FullDisk(const FullDisk&) = delete;
  ~FullDisk() {
    ::setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  void (*handler_)(int);
  rlimit before_{};
};

// Nothing in the folder can be written. Root may write anywhere, so it acts as another user meanwhile.
class ReadOnly {
 public:
  explicit ReadOnly(Path folder) : folder_(std::move(folder)) {
    constexpr uid_t nobody = 65534;
    permit(fs::perms::all, fs::perm_options::add);
    permit(fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write, fs::perm_options::remove);
    if (root_ && ::seteuid(nobody) != 0) throw Error("This test cannot give up root's rights.");
  }
  ReadOnly(const ReadOnly&) = delete;
  ~ReadOnly() {
    if (!root_ || ::seteuid(0) == 0) permit(fs::perms::owner_write, fs::perm_options::add);
  }

 private:
  void permit(fs::perms permissions, fs::perm_options how) const {
    fs::permissions(folder_, permissions, how);
    for (const auto& entry : fs::recursive_directory_iterator(folder_)) fs::permissions(entry, permissions, how);
  }

  Path folder_;
  bool root_ = ::geteuid() == 0;
};

}  // namespace outspan::test
