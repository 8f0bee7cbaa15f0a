#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "report/share.h"
#include "text/time.h"

// The small parts of a page. Every parameter is HTML unless it is called `bytes`.
namespace unsaid::report {

/// Appends a character, or \uNNNN for one that would steer the text around it instead of showing.
void append_visibly(std::string& out, char32_t character);

/// Any bytes as HTML that shows them: bytes that are not UTF-8 become \xNN.
std::string escape(std::string_view bytes);

/// A user's text: escaped, cut to `most_characters`, and kept from turning its neighbours around.
std::string excerpt(std::string_view bytes, std::size_t most_characters);

/// A nickname or a channel's name, as an excerpt.
std::string name_of(std::string_view bytes);

/// Such as "15%" or "0.4%". Only none reads "0%", and only all "100%".
std::string percent(Share share);

/// "1 person" or "1,200 people".
std::string people(std::uint64_t count);

/// The two largest units, such as "3d 4h".
std::string rough_duration(Seconds duration);

/// `label` over a bar that is filled to `share`.
std::string meter(std::string_view label, Share share);

std::string badge(std::string_view label);

std::string section(std::string_view title, std::string_view body);

using Row = std::vector<std::string>;

/// The first column is for text, and the others for figures. The first row has the headings.
std::string table(std::span<const Row> rows);

}  // namespace unsaid::report
