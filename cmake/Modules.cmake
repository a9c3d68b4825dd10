add_library(lobatto_options INTERFACE)
target_include_directories(lobatto_options INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src;${PROJECT_SOURCE_DIR}>"
                                                     $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/lobatto>)
target_compile_features(lobatto_options INTERFACE cxx_std_20)
set(warnings -Wall -Wextra -Wpedantic -Wshadow)
# Without errno, loops that call sqrt can be vectorised.
target_compile_options(lobatto_options INTERFACE "$<BUILD_INTERFACE:${warnings}>" -fno-math-errno
                                                 $<BUILD_INTERFACE:$<$<BOOL:${LOBATTO_WERROR}>:-Werror>>)
# Later releases of fmt leave fmt::format out of core.h, which is much the lighter header in the earlier ones.
if(fmt_VERSION VERSION_GREATER_EQUAL 11)
  target_compile_options(lobatto_options INTERFACE "SHELL:-include fmt/format.h")
endif()

# lobatto_join_folders(TARGET): with LOBATTO_UNITY, the target's sources in one folder are compiled as one unit, which
# reads their headers once. So private names must be unique in a folder. SKIP_UNITY_BUILD_INCLUSION keeps a source out.
function(lobatto_join_folders target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${LOBATTO_UNITY} UNITY_BUILD_MODE GROUP)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)  # it takes an included source for a header, where private types are a fault
    set_property(TARGET ${target} PROPERTY UNITY_BUILD_CODE_BEFORE_INCLUDE
                                           "#pragma GCC diagnostic ignored \"-Wsubobject-linkage\"")
  endif()
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${group})
  endforeach()
endfunction()

# lobatto_module(NAME [LIBRARY...]): the static library lobatto_NAME, from every source below the current folder.
function(lobatto_module name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
  add_library(lobatto_${name} STATIC ${sources})
  set_target_properties(lobatto_${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(lobatto_${name} PUBLIC lobatto_options ${ARGN})
  lobatto_join_folders(lobatto_${name})
  set_property(GLOBAL APPEND PROPERTY LOBATTO_MODULES lobatto_${name})
endfunction()

# lobatto_embed(TARGET FOLDER PATTERN HEADER FUNCTION): the FUNCTION that HEADER declares returns the text of the files
# below FOLDER, so that the program needs no source tree.
function(lobatto_embed target folder pattern header function)
  file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/${folder}/${pattern})
  lobatto_embed_files(${target} ${function} ${PROJECT_SOURCE_DIR} "${names}" ${header}
                      "std::span<const lobatto::KernelFile> lobatto::${function}() { return files; }")
endfunction()
