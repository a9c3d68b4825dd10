# cmake -DROOT=DIR -DFILES=A,B -DHEADER=H -DFUNCTION=F -DOUTPUT=FILE -P EmbedFiles.cmake: a source file that defines
# F, which H declares, to return the text of ROOT/A and ROOT/B.
string(REPLACE "," ";" names "${FILES}")
set(entries "")
foreach(name ${names})
  file(READ "${ROOT}/${name}" text)
  string(APPEND entries "      {\"${name}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"${HEADER}\"

std::span<const lobatto::KernelFile> lobatto::${FUNCTION}() {
  static constexpr KernelFile files[] = {
${entries}  };
  return files;
}
")
