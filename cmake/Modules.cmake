add_library(lobatto_options INTERFACE)
target_include_directories(lobatto_options INTERFACE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR})
# Without errno, loops that call sqrt can be vectorised.
target_compile_options(lobatto_options INTERFACE -Wall -Wextra -Wpedantic -Wshadow -fno-math-errno
                       $<$<BOOL:${LOBATTO_WERROR}>:-Werror>)

# lobatto_module(NAME [LIBRARY...]): the static library lobatto_NAME, from every source below the current folder.
function(lobatto_module name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
  add_library(lobatto_${name} STATIC ${sources})
  set_target_properties(lobatto_${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(lobatto_${name} PUBLIC lobatto_options ${ARGN})
endfunction()
