#include <boost/json/parse.hpp>
#include <gtest/gtest.h>

#include "support/files.h"
#include "unsaid/completion.h"

namespace unsaid::completion {
namespace {

TEST(Cases, TabGivesTheListedLine) {
  const boost::json::value cases =
      boost::json::parse(test::read_file(test::project_file("tests/data/completion.json")));
  ASSERT_FALSE(cases.as_array().empty());
  for (const boost::json::value& each : cases.as_array()) {
    Dictionary dictionary(each.as_object().contains("ignore_case") ? Case::ignore : Case::exact);
    for (const auto& word : each.at("words").as_array()) dictionary.insert(word.as_string());
    InputLine line(dictionary);
    line.type(each.at("typed").as_string());
    line.tab();
    EXPECT_EQ(line.text(), each.at("after_tab").as_string().c_str())
        << each.at("name").as_string().c_str();
  }
}

}  // namespace
}  // namespace unsaid::completion
