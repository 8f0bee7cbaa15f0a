#include "store/sqlite_file.h"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>

#include <fmt/core.h>

#include "io/descriptor.h"
#include "r9k/rules.h"
#include "store/store.h"
#include "text/input_error.h"
#include "text/printable.h"

namespace unsaid::store {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t application_id = 0x556E5364;  // "UnSd"

constexpr const char* schema = R"(
CREATE TABLE store (
  rules TEXT NOT NULL,
  rules_version INTEGER NOT NULL,
  secret BLOB NOT NULL
);
CREATE TABLE channels (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE
);
CREATE TABLE lines (
  channel INTEGER NOT NULL,
  fingerprint BLOB NOT NULL,
  last_said INTEGER NOT NULL,
  PRIMARY KEY (channel, fingerprint)
) WITHOUT ROWID;
CREATE TABLE standings (
  channel TEXT NOT NULL,
  person TEXT NOT NULL,
  strikes INTEGER NOT NULL,
  warnings INTEGER NOT NULL,
  next_mute INTEGER NOT NULL,
  muted_until INTEGER NOT NULL,
  PRIMARY KEY (channel, person)
) WITHOUT ROWID;
CREATE TABLE dossiers (
  channel TEXT NOT NULL,
  person TEXT NOT NULL,
  strikes INTEGER NOT NULL,
  warnings INTEGER NOT NULL,
  next_mute INTEGER NOT NULL,
  muted_until INTEGER NOT NULL,
  as_of INTEGER NOT NULL,
  PRIMARY KEY (channel, person)
) WITHOUT ROWID;
CREATE TABLE receipts (
  ticket BLOB NOT NULL,
  channel TEXT NOT NULL,
  expires INTEGER NOT NULL,
  repeat INTEGER NOT NULL,
  answer TEXT NOT NULL,
  PRIMARY KEY (ticket, channel)
) WITHOUT ROWID;
CREATE TABLE mutes (
  channel TEXT NOT NULL,
  mask TEXT NOT NULL,
  person TEXT NOT NULL,
  until INTEGER NOT NULL,
  nick TEXT NOT NULL,
  setter TEXT NOT NULL,
  confirmed INTEGER NOT NULL,
  devoiced INTEGER NOT NULL,
  PRIMARY KEY (channel, mask)
) WITHOUT ROWID;
CREATE TABLE overrides (
  channel TEXT NOT NULL,
  kind TEXT NOT NULL,
  value TEXT NOT NULL,
  PRIMARY KEY (channel, kind, value)
) WITHOUT ROWID;
CREATE TABLE actions (
  id INTEGER PRIMARY KEY,
  time INTEGER NOT NULL,
  channel TEXT NOT NULL,
  actor TEXT NOT NULL,
  what TEXT NOT NULL
);
)";

[[noreturn]] void refuse_foreign(const std::string& path) {
  throw text::InputError(path, "is not an unsaid store, and was left as it is");
}

[[noreturn]] void report_damage(const Database& database, std::string_view what) {
  throw StoreError(fmt::format("{}: the store is damaged: {}", database.path(), what));
}

/// Makes sure that there is a file to open. SQLite would create one that others can read.
void find_file(const std::string& path, bool create) {
  if (create) {
    const io::Descriptor made(::open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
    if (!made && errno != EEXIST) {
      throw text::InputError(path, "cannot create: " + std::generic_category().message(errno));
    }
  }
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) throw text::InputError(path, "cannot open: " + error.message());
  // SQLite takes a file of one byte for an empty one, and would write over it.
  if (!fs::is_regular_file(status) || fs::file_size(path) == 1) refuse_foreign(path);
}

/// True for an empty file, and for what is left if creation was cut short.
bool is_blank(Database& database) {
  try {
    return database.number(
               "SELECT (SELECT * FROM pragma_application_id) = 0 AND "
               "(SELECT * FROM pragma_user_version) = 0 AND NOT EXISTS (SELECT * FROM "
               "sqlite_schema)") != 0;
  } catch (const StoreError&) {
    if (database.is_not_a_database()) refuse_foreign(database.path());
    throw;
  }
}

void create(Database& database, Rules rules) {
  fs::permissions(database.path(), fs::perms::owner_read | fs::perms::owner_write);
  database.execute("PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL");
  database.transact([&] {
    if (!is_blank(database)) return;  // Another process got there first.
    database.execute(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}; {}",
                                 application_id, format_version, schema)
                         .c_str());
    const Secret secret = random_secret();
    database.query("INSERT INTO store VALUES (?, ?, ?)")
        .bind(r9k::rules_names[rules])
        .bind(r9k::rules_version)
        .bind(secret)
        .run();
  });
}

void refuse_if_newer(const std::string& path, std::string_view part, std::int64_t version,
                     int newest) {
  if (version <= newest) return;
  throw text::InputError(
      path, fmt::format("was made by a newer unsaid ({} version {}; this one knows {}). Upgrade "
                        "unsaid to use it",
                        part, version, newest));
}

void recognise(StoreFile& file, std::optional<Rules> wanted) {
  Database& database = *file.database;
  if (database.number("PRAGMA application_id") != application_id) refuse_foreign(database.path());
  refuse_if_newer(database.path(), "format", database.number("PRAGMA user_version"),
                  format_version);

  Query row = database.query("SELECT rules, rules_version, secret FROM store");
  if (!row.next() || row.bytes(2).size() != file.secret.size()) {
    report_damage(database, "its secret is missing");
  }
  refuse_if_newer(database.path(), "rules", row.number(1), r9k::rules_version);
  const std::optional<Rules> rules = r9k::rules_names.find(row.text(0));
  if (!rules) report_damage(database, "its rules are " + text::quote(row.text(0)));
  if (wanted && wanted != rules) {
    throw text::InputError(
        database.path(),
        fmt::format("was made under the {0} rules, so its lines mean nothing under the {1} rules. "
                    "Give --rules {0}, or another store",
                    r9k::rules_names[*rules], r9k::rules_names[*wanted]));
  }
  file.rules = *rules;
  std::ranges::copy(row.bytes(2), file.secret.begin());
}

}  // namespace

StoreFile open_store_file(const std::string& path, std::optional<Rules> rules) {
  find_file(path, rules.has_value());
  StoreFile file{std::make_unique<Database>(path)};
  Database& database = *file.database;
  // If the file turns out not to be ours, the log that its owner left must stay as it is too.
  database.checkpoint_on_close(!fs::exists(path + "-wal"));
  if (is_blank(database)) {
    if (!rules) throw text::InputError(path, "is empty: nothing has been stored in it yet");
    create(database, *rules);
  }
  recognise(file, rules);
  database.checkpoint_on_close(true);

  // A backup comes without WAL mode, so it is set on every opening.
  if (rules) database.execute("PRAGMA journal_mode = WAL");
  database.execute(
      "PRAGMA synchronous = NORMAL; PRAGMA cell_size_check = ON; PRAGMA cache_size = -32768;"
      "PRAGMA journal_size_limit = 16777216");
  // A bot must be able to start and lift these, whatever fills the disk meanwhile.
  if (database.number("SELECT EXISTS (SELECT * FROM mutes)") != 0) database.keep_side_files();
  return file;
}

std::vector<ChannelSize> check_store_file(const StoreFile& file) {
  Database& database = *file.database;
  if (Query finding = database.query("PRAGMA integrity_check(1)");
      finding.next() && finding.text(0) != "ok") {
    const std::string_view lines = finding.text(0);
    report_damage(database, lines.substr(lines.rfind('\n') + 1));
  }
  if (database.number("SELECT count(*) FROM lines WHERE typeof(fingerprint) != 'blob' OR "
                      "length(fingerprint) != 16 OR typeof(last_said) != 'integer' OR "
                      "channel NOT IN (SELECT id FROM channels)") != 0) {
    report_damage(database, "some of its lines are malformed");
  }

  std::vector<ChannelSize> channels;
  Query row = database.query(
      "SELECT name, (SELECT count(*) FROM lines WHERE channel = id) FROM channels ORDER BY name");
  while (row.next()) {
    channels.push_back({std::string(row.text(0)), static_cast<std::uint64_t>(row.number(1))});
  }
  return channels;
}

}  // namespace unsaid::store
