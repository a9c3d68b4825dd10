#include "base/text.h"

#include <gmock/gmock.h>

#include "base/text_stream.h"
#include "support/expectations.h"
#include "support/files.h"

namespace lobatto::test {
namespace {

std::string text_of_file(std::string_view bytes) {
  const ScratchFolder folder;
  TextStream stream(folder.write("p.csv", bytes), "point file", {});
  std::string text;
  while (stream.read(text)) continue;
  return text;
}

template <class Unit>
std::string wide_bytes(const std::basic_string<Unit>& text, bool big_endian) {
  std::string bytes;
  for (const Unit unit : text)
    for (std::size_t i = 0; i < sizeof unit; ++i)
      bytes += static_cast<char>(unit >> 8 * (big_endian ? sizeof unit - 1 - i : i));
  return bytes;
}

TEST(Text, NamesAreUtf8OrElseLatin1) {
  EXPECT_EQ(as_utf8("Au\u00dfen \u20ac"), "Au\u00dfen \u20ac");
  EXPECT_EQ(as_utf8("20 \xB0, \xC4"), "20 \u00b0, \u00c4");
  EXPECT_EQ(as_utf8(""), "");
}

// A row has an odd number of units in UTF-16, so the ends of some blocks cut a surrogate pair.
TEST(Text, WideFilesAreReadWithOrWithoutAMark) {
  std::string expected = "name,x,y,power\n";
  std::u16string utf16 = u"\uFEFFname,x,y,power\r\n";
  std::u32string utf32 = U"\uFEFFname,x,y,power\r\n";
  for (int row = 0; row < 40'000; ++row) {
    expected += "\u20ac\U0001F525\n";
    utf16 += u"\u20ac\U0001F525\r\n";
    utf32 += U"\u20ac\U0001F525\r\n";
  }
  for (const bool big_endian : {false, true})
    for (const int skipped : {0, 1}) {
      EXPECT_TRUE(text_of_file(wide_bytes(utf16.substr(skipped), big_endian)) == expected) << big_endian << skipped;
      EXPECT_TRUE(text_of_file(wide_bytes(utf32.substr(skipped), big_endian)) == expected) << big_endian << skipped;
    }
}

TEST(Text, AWideFileThatEndsInsideACharacterIsRefused) {
  const std::string bytes = wide_bytes<char16_t>(u"\uFEFFx,y\n1,2\n\U0001F525", false);
  for (const int lost : {1, 2})
    EXPECT_THAT(refusal([&] { text_of_file(bytes.substr(0, bytes.size() - lost)); }), testing::HasSubstr("cut off"));
}

// A detector has little to go by in a table of numbers, and its best guess for these may be UTF-16.
TEST(Text, OtherBytesPassAsTheyAre) {
  for (const std::string bytes : {"x;T \xB0\n1;2\n", "\xB5m\n", "x\n", "", "n,x\n\u6e29\u5ea6\u8a08\u6e2c,1\n"})
    EXPECT_EQ(text_of_file(bytes), bytes);
}

}  // namespace
}  // namespace lobatto::test
