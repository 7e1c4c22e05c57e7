#include "tictactoe/engine/text.h"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cstdint>

namespace tictactoe {
namespace {

struct Character {
  std::string_view bytes;
  char32_t code;
  bool valid;
};

// iconv, between two encodings. For one thread.
class Converter {
 public:
  Converter(const char* to, const char* from) : handle_(iconv_open(to, from)) {}
  Converter(const Converter&) = delete;
  Converter& operator=(const Converter&) = delete;
  ~Converter() { iconv_close(handle_); }

  // Takes from the front of `bytes` as much as is valid and fits in `room`.
  std::string Take(std::string_view& bytes, size_t room) const {
    std::string converted(room, '\0');
    char* in = const_cast<char*>(bytes.data());
    char* out = converted.data();
    size_t unread = bytes.size();
    iconv(handle_, &in, &unread, &out, &room);
    bytes = {in, unread};
    converted.resize(converted.size() - room);
    return converted;
  }

 private:
  iconv_t handle_;
};

// Takes one character off the front of `text`, which is not empty; or one byte, if it is not UTF-8.
Character Take(std::string_view& text) {
  thread_local const Converter decoder("WCHAR_T", "UTF-8");
  const auto lead = static_cast<uint8_t>(text[0]);
  Character character = {text.substr(0, 1), lead, lead < 0x80};
  if (!character.valid) {
    const std::string_view longest = text.substr(0, 4);
    std::string_view rest = longest;
    char32_t code = 0;
    decoder.Take(rest, sizeof(code)).copy(reinterpret_cast<char*>(&code), sizeof(code));
    if (code != 0 && code <= 0x10FFFF)
      character = {longest.substr(0, longest.size() - rest.size()), code, true};
  }
  text.remove_prefix(character.bytes.size());
  return character;
}

bool IsPlainAscii(char c) { return c >= ' ' && c <= '~'; }

bool IsControl(char32_t c) {
  return c < 0x20 || (c >= 0x7F && c <= 0x9F) || (c >= 0x2028 && c <= 0x202E) ||
         (c >= 0x2066 && c <= 0x2069);
}

bool IsSpace(char32_t c) {
  return c == ' ' || (c >= '\t' && c <= '\r') || c == 0xA0 || c == 0x1680 ||
         (c >= 0x2000 && c <= 0x200B) || c == 0x202F || c == 0x205F || c == 0x3000 || c == 0xFEFF;
}

// Unicode's default ignorable code points, and the empty Braille cell.
bool IsInvisible(char32_t c) {
  constexpr auto kRanges = std::to_array<std::pair<char32_t, char32_t>>({
      {0xAD, 0xAD},
      {0x34F, 0x34F},
      {0x61C, 0x61C},
      {0x115F, 0x1160},
      {0x17B4, 0x17B5},
      {0x180B, 0x180F},
      {0x200B, 0x200F},
      {0x2060, 0x206F},
      {0x2800, 0x2800},
      {0x3164, 0x3164},
      {0xFE00, 0xFE0F},
      {0xFFA0, 0xFFA0},
      {0xFFF0, 0xFFF8},
      {0x1BCA0, 0x1BCA3},
      {0x1D173, 0x1D17A},
      {0xE0000, 0xE0FFF},
  });
  return std::ranges::any_of(
      kRanges, [c](const auto& range) { return c >= range.first && c <= range.second; });
}

bool IsLineEnd(char32_t c) {
  return c == '\n' || c == '\r' || c == 0x85 || c == 0x2028 || c == 0x2029;
}

// The byte order mark says which order. What cannot be read becomes a line of its own with a
// replacement character, which no reader takes, so that nothing is dropped unseen.
std::string FromUtf16(std::string_view bytes) {
  const std::string text = Converter("UTF-8", "UTF-16").Take(bytes, 2 * bytes.size());
  return bytes.empty() ? text : text + "\n\uFFFD";
}

}  // namespace

std::wstring Widen(std::string_view text) {
  std::wstring wide;
  while (!text.empty()) {
    const Character character = Take(text);
    wide += character.valid ? static_cast<wchar_t>(character.code) : L'?';
  }
  return wide;
}

std::string Narrow(std::wstring_view text) {
  thread_local const Converter encoder("UTF-8", "WCHAR_T");
  std::string_view bytes(reinterpret_cast<const char*>(text.data()), text.size() * sizeof(wchar_t));
  return encoder.Take(bytes, bytes.size());
}

bool IsPrintable(std::string_view text) { return Printable(text).size() == text.size(); }

std::string Printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const Character character = Take(text);
    if (character.valid && !IsControl(character.code)) {
      shown += character.bytes;
      continue;
    }
    shown += "\\u";
    for (int shift = 12; shift >= 0; shift -= 4)
      shown += "0123456789abcdef"[character.code >> shift & 15];
  }
  return shown;
}

bool IsBlank(std::string_view text) {
  while (!text.empty()) {
    const Character character = Take(text);
    if (!character.valid || (!IsSpace(character.code) && !IsInvisible(character.code)))
      return false;
  }
  return true;
}

size_t CountCodePoints(std::string_view text) {
  size_t count = 0;
  for (; !text.empty(); Take(text)) ++count;
  return count;
}

std::string_view Trim(std::string_view text) {
  std::string_view kept;
  while (!text.empty()) {
    const Character character = Take(text);
    if (character.valid && IsSpace(character.code)) continue;
    kept = {kept.empty() ? character.bytes.begin() : kept.begin(), character.bytes.end()};
  }
  return kept;
}

std::vector<Line> ReadLines(std::string_view bytes) {
  std::vector<Line> lines = ReadLinesAndComments(bytes);
  std::erase_if(lines, [](const Line& line) { return line.text.starts_with('#'); });
  return lines;
}

std::vector<Line> ReadLinesAndComments(std::string_view bytes) {
  const bool utf16 = bytes.starts_with("\xFE\xFF") || bytes.starts_with("\xFF\xFE");
  const std::string text = (utf16 ? FromUtf16(bytes) : std::string(bytes)) + '\n';
  std::vector<Line> lines;
  std::string line;
  int number = 1;
  for (std::string_view rest = text; !rest.empty();) {
    // Most text needs no decoding. The newline that was added ends any run of it.
    const size_t plain = std::ranges::find_if_not(rest, IsPlainAscii) - rest.begin();
    line += rest.substr(0, plain);
    rest.remove_prefix(plain);

    if (rest.starts_with("\r\n")) rest.remove_prefix(1);
    const Character character = Take(rest);
    if (!character.valid || !IsLineEnd(character.code)) {
      line += character.valid && IsSpace(character.code) ? " " : character.bytes;
      continue;
    }
    line.erase(line.find_last_not_of(' ') + 1);
    if (!line.empty()) lines.push_back({number, line.substr(line.find_first_not_of(' '))});
    line.clear();
    ++number;
  }
  return lines;
}

}  // namespace tictactoe
