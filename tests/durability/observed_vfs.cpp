#include "observed_vfs.h"

#include <sqlite3.h>

#include <map>
#include <utility>

namespace unsaid::test {
namespace {

/// Among the locks of a log's index: sqlite.org/walformat.html.
constexpr int checkpoint_lock = 1;

struct OpenFile {
  std::string path;
  const sqlite3_io_methods* real;
  sqlite3_io_methods observed;
  bool is_checkpointing = false;
};

struct VfsState {
  ObservedVfs::Observer observer;
  sqlite3_vfs* real = nullptr;
  sqlite3_vfs observed{};
  std::map<sqlite3_file*, OpenFile> files;
};

VfsState& vfs_state() {
  static VfsState state;
  return state;
}

template <class Hook, class... Arguments>
void tell(Hook ObservedVfs::Observer::* hook, const Arguments&... arguments) {
  if (const Hook& wanted = vfs_state().observer.*hook) wanted(arguments...);
}

void observe(sqlite3_io_methods& methods) {
  using Observer = ObservedVfs::Observer;
  methods.xClose = [](sqlite3_file* file) {
    const sqlite3_io_methods* const real = vfs_state().files.at(file).real;
    file->pMethods = real;
    vfs_state().files.erase(file);
    return real->xClose(file);
  };
  methods.xWrite = [](sqlite3_file* file, const void* bytes, int size, sqlite3_int64 offset) {
    const OpenFile& open = vfs_state().files.at(file);
    tell(&Observer::write, open.path, offset,
         std::string_view(static_cast<const char*>(bytes), static_cast<std::size_t>(size)));
    return open.real->xWrite(file, bytes, size, offset);
  };
  methods.xTruncate = [](sqlite3_file* file, sqlite3_int64 size) {
    const OpenFile& open = vfs_state().files.at(file);
    tell(&Observer::truncate, open.path, size);
    return open.real->xTruncate(file, size);
  };
  methods.xSync = [](sqlite3_file* file, int /*flags*/) {
    tell(&Observer::sync, vfs_state().files.at(file).path);
    return SQLITE_OK;
  };
  methods.xShmLock = [](sqlite3_file* file, int first, int count, int flags) {
    OpenFile& open = vfs_state().files.at(file);
    if (open.is_checkpointing) tell(&Observer::during_checkpoint);
    const int status = open.real->xShmLock(file, first, count, flags);
    if (status == SQLITE_OK && first == checkpoint_lock && count == 1) {
      open.is_checkpointing = (flags & SQLITE_SHM_LOCK) != 0;
    }
    return status;
  };
  methods.xUnfetch = [](sqlite3_file* file, sqlite3_int64 offset, void* page) {
    const OpenFile& open = vfs_state().files.at(file);
    if (open.is_checkpointing) tell(&Observer::during_checkpoint);
    return open.real->xUnfetch(file, offset, page);
  };
}

int open_observed(sqlite3_vfs* /*vfs*/, const char* path, sqlite3_file* file, int flags,
                  int* granted) {
  VfsState& state = vfs_state();
  const int status = state.real->xOpen(state.real, path, file, flags, granted);
  if (status != SQLITE_OK || path == nullptr) return status;
  OpenFile& open = state.files[file] = {path, file->pMethods, *file->pMethods};
  observe(open.observed);
  file->pMethods = &open.observed;
  return status;
}

int remove_observed(sqlite3_vfs* /*vfs*/, const char* path, int /*sync_folder*/) {
  tell(&ObservedVfs::Observer::remove, std::string(path));
  return vfs_state().real->xDelete(vfs_state().real, path, 0);
}

}  // namespace

ObservedVfs::ObservedVfs(Observer observer) {
  VfsState& state = vfs_state();
  state.observer = std::move(observer);
  state.real = sqlite3_vfs_find(nullptr);
  state.observed = *state.real;
  state.observed.zName = "observed";
  state.observed.xOpen = open_observed;
  state.observed.xDelete = remove_observed;
  sqlite3_vfs_register(&state.observed, 1);
}

ObservedVfs::~ObservedVfs() {
  sqlite3_vfs_unregister(&vfs_state().observed);
  sqlite3_vfs_register(vfs_state().real, 1);
  vfs_state().observer = {};
}

}  // namespace unsaid::test
