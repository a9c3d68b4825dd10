#include "results/restart/case_identity.h"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "model/earlier/earlier_run.h"
#include "results/restart/input_files.h"

namespace lobatto {
namespace {

struct ComparedKey {
  std::string path;
  std::string text;    ///< YAML; empty if the case lacks the key
  std::string absent;  ///< the value to assume if the checkpoint is older than the key
  bool names_file = false;
};

bool has_free_part(const KeyRule& rule) {
  return rule.kind == KeyRule::Kind::record && std::any_of(rule.parts.begin(), rule.parts.end(), [](const auto& part) {
           return part.is_free_to_change || has_free_part(part);
         });
}

/// Replaces the paths of point files and earlier runs by their digests, and returns whether there were any. A node is a
/// handle, so the document changes although `node` does not.
bool put_digests_for_files(const YAML::Node& node, const FileDigests& digests) {
  bool found = false;
  for (auto member : node) {
    if (node.IsSequence()) {
      found = put_digests_for_files(member, digests) || found;
    } else if (const auto digest = digests.find(member.second.Scalar());
               digest != digests.end() && (member.first.Scalar() == "file" || member.first.Scalar() == "from")) {
      member.second = digest->second;
      found = true;
    } else {
      found = put_digests_for_files(member.second, digests) || found;
    }
  }
  return found;
}

class KeyCollector {
 public:
  KeyCollector(const Study& study, const FileDigests& digests) : study_(&study), digests_(&digests) {}

  void collect(const YAML::Node& record, const KeyRule& rule, const std::string& prefix) {
    for (const KeyRule& part : rule.parts) {
      if (part.is_free_to_change || !part.is_used(*study_)) continue;
      const YAML::Node value = record[part.key];
      if (has_free_part(part))
        collect(value ? value : YAML::Node(YAML::NodeType::Map), part, prefix + part.key + ".");
      else
        add(prefix + part.key, value, part);
    }
  }

  void add(std::string path, const YAML::Node& value, const KeyRule& rule) {
    const bool names_file = value && put_digests_for_files(value, *digests_);
    keys.push_back({std::move(path), value ? YAML::Dump(value) : rule.implied_text,
                    rule.has_fixed_default() ? rule.default_text : rule.implied_text, names_file});
  }

  std::vector<ComparedKey> keys;

 private:
  const Study* study_;
  const FileDigests* digests_;
};

std::vector<ComparedKey> compared_keys(const Case& input, const FileDigests& digests) {
  const YAML::Node root = YAML::Load(input.completed_text);
  KeyCollector collector(input.study, digests);
  collector.collect(root, input.study.schema->keys, "");
  // The fields are free to change, but the samples so far have a column for each.
  if (!input.output.samples.empty())
    collector.add("output.fields", root["output"]["fields"], KeyRule(KeyRule::Kind::field));
  return std::move(collector.keys);
}

}  // namespace

FileDigests point_file_digests(const Case& input, const Communicator& communicator) {
  FileDigests digests;
  for (const auto& [file, place] : input.point_files) {
    std::string digest = communicator.is_root() ? digest_with_file("", file) : "";
    communicator.broadcast(digest);
    if (!digest.empty()) digests[file.string()] = digest;
  }
  for (const Value* entry : entries_from_runs(input.document)) {
    std::string& digest = digests[(*entry)["from"].text];
    communicator.together([&] {
      if (communicator.is_root()) digest = digest_with_run(std::move(digest), *entry);
    });
    communicator.broadcast(digest);
  }
  return digests;
}

CheckpointEntries case_identity(const Case& input, const FileDigests& digests) {
  CheckpointEntries entries;
  for (const ComparedKey& key : compared_keys(input, digests)) entries["case " + key.path] = key.text;
  return entries;
}

std::string portable_text(const Case& input, const FileDigests& digests) {
  YAML::Node root = YAML::Load(input.completed_text);
  for (const char* key : {"mesh", "checkpoint"}) root.remove(key);
  put_digests_for_files(root, digests);
  return YAML::Dump(root);
}

std::optional<std::string> changed_key(const CheckpointEntries& stored, const Case& input, const FileDigests& digests) {
  for (const ComparedKey& key : compared_keys(input, digests)) {
    const auto entry = stored.find("case " + key.path);
    if (key.text != (entry == stored.end() ? key.absent : entry->second))
      return fmt::format("`{}` has changed{}", key.path, key.names_file ? ", or a file that it names" : "");
  }
  return std::nullopt;
}

}  // namespace lobatto
