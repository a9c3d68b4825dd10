# cmake -DROOT=DIR -DFILES=A,B -DOUTPUT=FILE -P EmbedKernels.cmake: a source file that holds the text of ROOT/A, ROOT/B.
string(REPLACE "," ";" names "${FILES}")
set(entries "")
foreach(name ${names})
  file(READ "${ROOT}/${name}" text)
  string(APPEND entries "      {\"${name}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"backends/jit/kernel_files.h\"

std::span<const lobatto::KernelFile> lobatto::kernel_files() {
  static constexpr KernelFile files[] = {
${entries}  };
  return files;
}
")
