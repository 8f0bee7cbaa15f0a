unsaid_layer(agreement
  SOURCES
    cost.cpp counting.cpp explanation.cpp game.cpp hearsay.cpp id_ranges.cpp member.cpp play.cpp
    simulation.cpp
  PRIVATE unsaid::text)
