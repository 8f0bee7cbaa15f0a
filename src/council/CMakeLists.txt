unsaid_layer(council
  SOURCES
    assembly.cpp
    ballot.cpp
    catch_up.cpp
    charter.cpp
    digest.cpp
    floor.cpp
    frames.cpp
    identities.cpp
    link.cpp
    minutes.cpp
    motion.cpp
    petitions.cpp
    record.cpp
    ruling.cpp
    terms.cpp
  PUBLIC unsaid::agreement unsaid::irc unsaid::store
  PRIVATE OpenSSL::Crypto)
