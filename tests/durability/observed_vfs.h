#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace unsaid::test {

/// For as long as it lives, SQLite's default VFS is one that tells of each call before it passes it
/// on to the real one. It leaves out the syncs, which only take time. One thread may use SQLite
/// meanwhile, and must close its connections first.
class ObservedVfs {
 public:
  /// Any may be empty.
  struct Observer {
    std::function<void(const std::string& path, std::int64_t offset, std::string_view bytes)> write;
    std::function<void(const std::string& path, std::int64_t size)> truncate;
    std::function<void(const std::string& path)> sync;
    std::function<void(const std::string& path)> remove;

    /// A connection that holds the checkpoint lock is about to take or free another lock, or to
    /// drop its cache.
    std::function<void()> during_checkpoint;
  };

  explicit ObservedVfs(Observer observer);
  ObservedVfs(const ObservedVfs&) = delete;
  ObservedVfs& operator=(const ObservedVfs&) = delete;
  ~ObservedVfs();
};

}  // namespace unsaid::test
