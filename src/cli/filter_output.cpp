#include "cli/filter_output.h"

#include <boost/json/object.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "text/printable.h"
#include "text/windows_1252.h"

namespace unsaid::cli {
namespace {

bool is_blocked(const replay::Piece& piece, std::size_t message) {
  return verdict_of(piece.reasons[message]) == Verdict::block;
}

}  // namespace

void append_lines(const replay::Piece& piece, bool invert, text::Buffer<char>& out) {
  const char* uncopied = piece.lines.text.data();
  for (std::size_t i = 0; i < piece.messages.size(); ++i) {
    if (!is_blocked(piece, i)) continue;
    const std::string_view line = piece.raw_line(piece.messages[i].line);
    out.append(invert ? line : std::string_view(uncopied, line.begin()));
    uncopied = line.data() + line.size();
  }
  if (!invert) out.append({uncopied, piece.lines.text.data() + piece.raw_size});
}

void append_verdicts(const replay::Piece& piece, text::Buffer<char>& out) {
  for (std::size_t i = 0; i < piece.messages.size(); ++i) {
    out.append(std::string_view(is_blocked(piece, i) ? "block\n" : "keep\n"));
  }
}

void append_json(const replay::Piece& piece, bool invert, text::Buffer<char>& out) {
  const std::string file = text::to_utf8(piece.file);
  for (std::size_t i = 0; i < piece.messages.size(); ++i) {
    if (invert && !is_blocked(piece, i)) continue;
    const replay::Message& message = piece.messages[i];
    const logs::Entry& entry = piece.entries[message.line];
    boost::json::object object;
    object["file"] = file;
    object["line"] = piece.first_line + message.line;
    if (!entry.channel.empty()) object["channel"] = text::to_utf8(entry.channel);
    if (!entry.nick.empty()) object["author"] = text::to_utf8(entry.nick);
    object["text"] = text::to_utf8(entry.text);
    object["normalised"] = text::to_utf8(piece.batch.normalised(i));
    object["verdict"] = is_blocked(piece, i) ? "block" : "keep";
    object["reason"] = moderation::reason_names[piece.reasons[i]];
    out.append(text::printable_json(boost::json::serialize(object)));
    out.push_back('\n');
  }
}

}  // namespace unsaid::cli
