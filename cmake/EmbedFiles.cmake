# Writes the source of lobatto_embed_files, in Embed.cmake.
string(REPLACE "," ";" names "${FILES}")
set(entries "")
foreach(name ${names})
  file(READ "${ROOT}/${name}" text)
  string(APPEND entries "    {\"${name}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"${HEADER}\"

static constexpr lobatto::KernelFile files[] = {
${entries}};

${CODE}
")
