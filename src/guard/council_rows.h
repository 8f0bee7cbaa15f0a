// What commands show of a council.
#pragma once

#include "council/assembly.h"
#include "guard/reply.h"

namespace unsaid::guard {

/// The council, then each member's link and record of dissent.
Rows council_rows(const council::Assembly& assembly, bool with_addresses);

/// The latest votes on somebody, and any petition for them.
Rows vote_rows(const council::Assembly& assembly, const council::Subject& subject);

/// How far a petition for somebody has come.
Row petition_row(const council::Assembly& assembly, const council::Subject& subject);

}  // namespace unsaid::guard
