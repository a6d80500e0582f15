# Debian's opm-common embeds Python 3.11, which the engine never starts but which aborts Python 3.12
# and later as it loads. The wheel holds a copy that is cut loose from Python.
find_program(PATCHELF patchelf REQUIRED)
find_library(OPM_LIBRARY opmcommon REQUIRED)
file(REAL_PATH ${OPM_LIBRARY} original)
execute_process(COMMAND ${PATCHELF} --print-soname ${original} OUTPUT_VARIABLE soname
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${PATCHELF} --print-needed ${original} OUTPUT_VARIABLE needed
                COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${CMAKE_NM} --dynamic --undefined-only --just-symbols ${original}
                OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "libpython[^\n]*" libpython "${needed}")
string(REPLACE "\n" ";" symbols "${symbols}")
list(FILTER symbols INCLUDE REGEX "^_?Py")
list(TRANSFORM symbols APPEND " abort\n")
# This one is called on loading, and must only not return -1.
list(TRANSFORM symbols REPLACE "AppendInittab abort" "AppendInittab getpid")
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/python_symbols.txt ${symbols})

set(copy_name libporograph-opm.so)
set(copy ${CMAKE_CURRENT_BINARY_DIR}/${copy_name})
file(COPY_FILE ${original} ${copy})
foreach(edit IN ITEMS "--rename-dynamic-symbols;${CMAKE_CURRENT_BINARY_DIR}/python_symbols.txt"
                      "--remove-needed;${libpython}" "--set-soname;${copy_name}")
  execute_process(COMMAND ${PATCHELF} ${edit} ${copy} COMMAND_ERROR_IS_FATAL ANY)
endforeach()

foreach(target IN ITEMS porograph_python porograph_cli)
  set_target_properties(${target} PROPERTIES INSTALL_RPATH $ORIGIN)
  install(TARGETS ${target} DESTINATION porograph COMPONENT wheel)
  install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND [[${PATCHELF}]]
                  --remove-needed ${libpython} --replace-needed ${soname} ${copy_name}
                  \${CMAKE_INSTALL_PREFIX}/porograph/$<TARGET_FILE_NAME:${target}>)"
          COMPONENT wheel)
endforeach()
install(FILES ${copy} DESTINATION porograph COMPONENT wheel)
install(PROGRAMS launcher.py RENAME porograph DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT wheel)
install(PROGRAMS ${PROJECT_SOURCE_DIR}/cli/porograph-flow DESTINATION ${SKBUILD_SCRIPTS_DIR}
        COMPONENT wheel)
