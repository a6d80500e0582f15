# Before a build by pip: names the Debian packages that are missing, all at once.
find_program(DPKG_QUERY dpkg-query)
if(NOT DPKG_QUERY OR NOT EXISTS ${CMAKE_SOURCE_DIR}/scripts/install-packages)
  return()
endif()
file(READ ${CMAKE_SOURCE_DIR}/scripts/install-packages script)
string(REGEX MATCH "\\[build\\]=\"([^\"]*)\"" script "${script}")
string(REGEX MATCHALL "[^ \n]+" packages "${CMAKE_MATCH_1}")
list(REMOVE_ITEM packages cmake ninja-build)  # pip brings these.
if(Python_INCLUDE_DIR MATCHES "^/usr/include/")
  list(APPEND packages python3-dev)
endif()

set(missing "")
foreach(package IN LISTS packages)
  execute_process(COMMAND ${DPKG_QUERY} --show "--showformat=\${db:Status-Status}" ${package}
                  OUTPUT_VARIABLE status ERROR_QUIET)
  if(NOT status MATCHES "^installed")
    string(APPEND missing " ${package}")
  endif()
endforeach()
if(missing)
  message(FATAL_ERROR "Porograph needs packages that are missing. Install them, and try again:\n"
                      "  sudo apt-get install${missing}\n")
endif()
