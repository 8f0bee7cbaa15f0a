#include "net/address.h"

#include <random>

#include <arpa/inet.h>
#include <gmock/gmock.h>

namespace unsaid::net {
namespace {

TEST(Authority, IsWrittenAsItIsRead) {
  for (const char* text : {"host:0", "a-b_c.example.:65535", "10.0.0.1:80", "[::1]:80",
                           "10.0.0.1.example.org:80", "[::ffff:10.0.0.1]:80", "[fe80::1%eth0]:7"}) {
    const Authority authority = parse_authority(text);
    EXPECT_EQ(format_authority(authority.host, authority.port.value()), text);
  }
}

TEST(Authority, HasTheDefaultPortOnlyIfNoneIsWritten) {
  for (const char* text : {"host", "host:", "[::1]"}) {
    EXPECT_EQ(parse_authority(text, 7).port, 7) << text;
    EXPECT_FALSE(parse_authority(text).port) << text;
  }
  for (const char* text : {"h:65536", "h:99999", "h:-1", "h:1x", "h:99999999999999999999999"}) {
    EXPECT_FALSE(parse_authority(text, 7).port) << text;
  }
}

TEST(Authority, HasNoHostIfItIsMalformed) {
  for (const char* text : {"", ":1", "[", "]", "[]:1", "[::1", "[::1]x", "::1", "[host]:1", "a b:1",
                           "a:1:2", "u@h:1", "h\":1", "[::1%]:1", "[::1%\"]:1"}) {
    EXPECT_EQ(parse_authority(text).host, "") << text;
  }
  EXPECT_NE(parse_authority(std::string(253, 'a')).host, "");
  EXPECT_EQ(parse_authority(std::string(254, 'a')).host, "");
}

TEST(Host, IsAnAddressOrLoopbackWhenTheSystemSaysSo) {
  const std::vector<std::string> pieces{
      "",   "0", "1",      "01",    "127",  "256",       "ffff",    ":",    ":",
      "::", ".", "0:0:0:", "12345", "0.0.", "127.0.0.1", "1.2.3.4", "1:2:", "x"};
  std::mt19937 random(1);
  for (int round = 0; round < 100'000; ++round) {
    std::string host;
    for (auto left = random() % 8; left > 0; --left) host += pieces[random() % pieces.size()];
    in_addr four{};
    in6_addr six{};
    const bool is_four = ::inet_pton(AF_INET, host.c_str(), &four) == 1;
    const bool is_six = ::inet_pton(AF_INET6, host.c_str(), &six) == 1;
    ASSERT_EQ(is_ip_address(host), is_four || is_six) << host;
    ASSERT_EQ(is_loopback(host),
              (is_four && host.starts_with("127.")) ||
                  (is_six && std::ranges::equal(six.s6_addr, in6addr_loopback.s6_addr)))
        << host;
  }
  EXPECT_TRUE(is_loopback("LocalHost"));
}

TEST(PercentDecoded, ChangesOnlyEscapes) {
  EXPECT_EQ(percent_decoded("a+b %2f%2F%25\xC3@"), "a+b //%\xC3@");
  EXPECT_EQ(percent_decoded(""), "");
  for (const char* text : {"%", "a%4", "%4g", "%%41", "%41%"}) {
    EXPECT_FALSE(percent_decoded(text)) << text;
  }
}

}  // namespace
}  // namespace unsaid::net
