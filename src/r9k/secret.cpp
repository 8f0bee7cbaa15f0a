#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "unsaid/history.h"

namespace unsaid {

Secret random_secret() {
  Secret secret{};
  if (::getentropy(secret.data(), secret.size()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot get random bytes");
  }
  return secret;
}

}  // namespace unsaid
