#include "store/database.h"

#include <sqlite3.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <thread>

#include <fmt/core.h>

#include "store/store.h"

namespace unsaid::store {
namespace {

constexpr const char* disk_is_full = "the disk is full";

std::string describe_failure(sqlite3* handle, Seconds patience) {
  std::string reason = sqlite3_errmsg(handle);
  switch (sqlite3_errcode(handle)) {
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
      return fmt::format("the store is damaged: {}", reason);
    case SQLITE_BUSY:
      return fmt::format("another process has kept the store locked for {}",
                         text::format_duration(patience));
    case SQLITE_FULL:
      return disk_is_full;
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
      if (const int error = sqlite3_system_errno(handle); error != 0) {
        if (error == ENOSPC) return disk_is_full;
        return fmt::format("{}: {}", reason, std::generic_category().message(error));
      }
      return reason;
    default:
      return reason;
  }
}

}  // namespace

Query::~Query() {
  sqlite3_reset(statement_);
}

Query& Query::bind(std::int64_t number) {
  database_.check(sqlite3_bind_int64(statement_, ++bound_, number));
  return *this;
}

// SQLite takes a null pointer for NULL, so empty values get one that is not.
Query& Query::bind(std::string_view text) {
  database_.check(sqlite3_bind_text64(statement_, ++bound_, text.empty() ? "" : text.data(),
                                      text.size(), SQLITE_STATIC, SQLITE_UTF8));
  return *this;
}

Query& Query::bind(Bytes bytes) {
  const void* const data = bytes.empty() ? static_cast<const void*>("") : bytes.data();
  database_.check(sqlite3_bind_blob64(statement_, ++bound_, data, bytes.size(), SQLITE_STATIC));
  return *this;
}

bool Query::next() {
  const int status = sqlite3_step(statement_);
  if (status != SQLITE_ROW && status != SQLITE_DONE) database_.check(status);
  return status == SQLITE_ROW;
}

std::int64_t Query::run() {
  while (next()) {
  }
  return sqlite3_changes(database_.handle_);
}

std::int64_t Query::number(int column) const {
  return sqlite3_column_int64(statement_, column);
}

Bytes Query::bytes(int column) const {
  const auto* const data =
      static_cast<const std::uint8_t*>(sqlite3_column_blob(statement_, column));
  return {data, static_cast<std::size_t>(sqlite3_column_bytes(statement_, column))};
}

std::string_view Query::text(int column) const {
  const Bytes value = bytes(column);
  return {reinterpret_cast<const char*>(value.data()), value.size()};
}

Database::Database(std::string path) : path_(std::move(path)) {
  // SQLite gives names such as ":memory:" and "file:x" meanings of its own.
  const std::string plain_path = path_.starts_with('/') ? path_ : "./" + path_;
  if (sqlite3_open_v2(plain_path.c_str(), &handle_, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX,
                      nullptr) != SQLITE_OK) {
    const std::string failure = describe_failure(handle_, patience_);
    sqlite3_close(handle_);
    throw StoreError(path_ + ": " + failure);
  }
  sqlite3_busy_handler(handle_, wait_for_lock, this);
  sqlite3_db_config(handle_, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, nullptr);
}

Database::~Database() {
  for (const auto& [sql, statement] : statements_) sqlite3_finalize(statement);
  sqlite3_close(handle_);
}

// SQLite's own handler backs off to 100 ms, and so would miss the short gaps in a long `learn`.
int Database::wait_for_lock(void* self, int attempts) {
  Database& database = *static_cast<Database*>(self);
  auto& since = database.waiting_since_;
  if (attempts == 0) since = std::chrono::steady_clock::now();
  std::this_thread::sleep_for(std::chrono::microseconds(500));
  return static_cast<int>(std::chrono::steady_clock::now() - since < database.patience_);
}

void Database::check(int status) const {
  if (status != SQLITE_OK) throw StoreError(path_ + ": " + describe_failure(handle_, patience_));
}

Query Database::query(std::string_view sql) {
  auto known = statements_.find(sql);
  if (known == statements_.end()) {
    sqlite3_stmt* statement = nullptr;
    check(sqlite3_prepare_v3(handle_, sql.data(), static_cast<int>(sql.size()),
                             SQLITE_PREPARE_PERSISTENT, &statement, nullptr));
    known = statements_.emplace(sql, statement).first;
  }
  return {*this, known->second};
}

std::int64_t Database::number(std::string_view sql) {
  Query row = query(sql);
  return row.next() ? row.number(0) : 0;
}

void Database::execute(const char* sql) {
  const auto deadline = std::chrono::steady_clock::now() + patience_;
  int status = SQLITE_OK;
  do {
    status = sqlite3_exec(handle_, sql, nullptr, nullptr, nullptr);
  } while (status == SQLITE_BUSY && std::chrono::steady_clock::now() < deadline &&
           wait_for_lock(this, 0) != 0);
  check(status);
}

void Database::transact(const std::function<void()>& work) {
  if (sqlite3_get_autocommit(handle_) == 0) {
    work();
    return;
  }
  query("BEGIN IMMEDIATE").run();
  try {
    work();
    query("COMMIT").run();
  } catch (...) {
    // After some failures SQLite has rolled back already, and then this fails harmlessly.
    sqlite3_exec(handle_, "ROLLBACK", nullptr, nullptr, nullptr);
    throw;
  }
}

void Database::on_commit(std::function<void(int)> hook) {
  on_commit_ = std::move(hook);
  const auto call = [](void* self, sqlite3* /*handle*/, const char* /*name*/, int pages) {
    if (const auto& wanted = static_cast<Database*>(self)->on_commit_) wanted(pages);
    return SQLITE_OK;
  };
  sqlite3_wal_hook(handle_, call, this);
}

int Database::checkpoint() {
  int moved = 0;
  sqlite3_wal_checkpoint_v2(handle_, "main", SQLITE_CHECKPOINT_PASSIVE, nullptr, &moved);
  return std::max(moved, 0);
}

void Database::checkpoint_on_close(bool allowed) {
  sqlite3_db_config(handle_, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, static_cast<int>(!allowed), nullptr);
}

void Database::keep_side_files() {
  int keep = 1;
  sqlite3_file_control(handle_, "main", SQLITE_FCNTL_PERSIST_WAL, &keep);
}

bool Database::is_not_a_database() const {
  return sqlite3_errcode(handle_) == SQLITE_NOTADB;
}

}  // namespace unsaid::store
