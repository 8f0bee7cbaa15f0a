#include "docs/page.h"

#include <cmark.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <memory>

#include <fmt/core.h>

#include "support/files.h"
#include "text/lines.h"

namespace unsaid::test {
namespace {

void for_each_node(cmark_node* root, const std::function<void(cmark_node*)>& visit) {
  const std::unique_ptr<cmark_iter, decltype(&cmark_iter_free)> walk(cmark_iter_new(root),
                                                                     cmark_iter_free);
  for (cmark_event_type event{}; (event = cmark_iter_next(walk.get())) != CMARK_EVENT_DONE;) {
    if (event == CMARK_EVENT_ENTER) visit(cmark_iter_get_node(walk.get()));
  }
}

std::string literal(cmark_node* node) {
  const char* const text = cmark_node_get_literal(node);
  return text == nullptr ? "" : text;
}

/// As GitHub makes it, for a heading in ASCII.
std::string anchor_of(cmark_node* heading) {
  std::string anchor;
  for_each_node(heading, [&](cmark_node* node) {
    for (const char c : literal(node)) {
      const auto byte = static_cast<unsigned char>(c);
      if (c == ' ' || c == '-') anchor += '-';
      if (c == '_' || std::isalnum(byte) != 0) anchor += static_cast<char>(std::tolower(byte));
    }
  });
  return anchor;
}

std::string note_before(cmark_node* block) {
  const std::string html = literal(cmark_node_previous(block));
  std::string_view note = text::trim(html);
  if (!text::take_prefix(note, "<!--") || !note.ends_with("-->")) return "";
  return std::string(text::trim(note.substr(0, note.size() - 3)));
}

}  // namespace

Page parse_page(std::string path, std::string_view markdown) {
  const std::unique_ptr<cmark_node, decltype(&cmark_node_free)> document(
      cmark_parse_document(markdown.data(), markdown.size(), CMARK_OPT_DEFAULT), cmark_node_free);
  Page page{.path = std::move(path)};
  for_each_node(document.get(), [&](cmark_node* node) {
    const int line = cmark_node_get_start_line(node);
    switch (cmark_node_get_type(node)) {
      case CMARK_NODE_CODE_BLOCK:
        page.blocks.push_back(
            {line, cmark_node_get_fence_info(node), literal(node), note_before(node)});
        break;
      case CMARK_NODE_CODE:
        page.spans.push_back({line, literal(node)});
        break;
      case CMARK_NODE_LINK:
      case CMARK_NODE_IMAGE:
        page.links.push_back({line, cmark_node_get_url(node)});
        break;
      case CMARK_NODE_HEADING:
        page.anchors.insert(anchor_of(node));
        break;
      default:
        break;
    }
  });
  return page;
}

std::vector<std::string> project_files() {
  namespace fs = std::filesystem;
  const fs::path root = project_file("");
  std::vector<std::string> paths;
  for (fs::recursive_directory_iterator at(root), end; at != end; ++at) {
    const std::string path = at->path().lexically_relative(root);
    if (at->is_regular_file()) {
      paths.push_back(path);
    } else if (path == "build" || path.starts_with('.') ||
               fs::exists(at->path() / "CMakeCache.txt")) {
      at.disable_recursion_pending();
    }
  }
  std::ranges::sort(paths);
  return paths;
}

std::vector<Page> manual() {
  std::vector<Page> pages;
  for (const std::string& path : project_files()) {
    if (path.ends_with(".md")) pages.push_back(parse_page(path, read_file(project_file(path))));
  }
  return pages;
}

void Problems::check(int line, const std::function<void()>& body) {
  try {
    body();
  } catch (const std::exception& error) {
    list_.push_back(fmt::format("{}:{}: {}", path_, line, error.what()));
  }
}

}  // namespace unsaid::test
