#include "council/motion.h"

#include "council/wire.h"

namespace unsaid::council {

Digest Motion::name() const {
  return digest_of(wire::encode(subject, said.id, time()));
}

}  // namespace unsaid::council
