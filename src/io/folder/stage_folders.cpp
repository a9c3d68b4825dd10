#include "io/folder/stage_folders.h"

#include <unistd.h>

#include <fstream>
#include <string>

#include "io/folder/file_moves.h"
#include "io/output_file.h"

// The list has its format on the first line, after a slash, and then a name on each line.
namespace lobatto {

layout::Names stage_folders_in(const std::filesystem::path& output) {
  layout::Names names;
  std::ifstream stream(output / layout::stage_list);
  for (std::string name; std::getline(stream, name);) {
    std::error_code absent;
    if (!name.empty() && name.find_first_of("./") == std::string::npos &&
        std::filesystem::is_directory(output / name, absent))
      names.insert(name);
  }
  return names;
}

void list_stage_folders(const std::filesystem::path& output, const layout::Names& names) {
  std::string text = "/format 1\n";
  for (const std::string& name : names) text += name + '\n';
  if (names.empty())
    std::filesystem::remove(output / layout::stage_list);
  else
    replace_file(output / layout::stage_list, text);
}

void clear_results(const std::filesystem::path& folder, OutputFolder::Earlier earlier) {
  for (const std::string& name : stage_folders_in(folder))  // a point of a sweep has stages of its own
    if (is_plain_folder(folder / name)) clear_results(folder / name, earlier);
  if (earlier == OutputFolder::Earlier::replace) list_stage_folders(folder, {});
  OutputFolder(folder, Communicator::self()).publish(earlier);
  std::filesystem::remove(folder / layout::list);
  rmdir(folder.c_str());
}

}  // namespace lobatto
