unsaid_layer(report
  SOURCES
    advice.cpp
    chart.cpp
    findings.cpp
    frequent_lines.cpp
    markup.cpp
    page.cpp
    page_choices.cpp
    page_details.cpp
    page_file.cpp
    proposal.cpp
    rehearsal.cpp
    timeline.cpp
    transcript.cpp
  PUBLIC unsaid::replay
  PRIVATE Boost::headers)
