#include "reports/text/xml.hpp"

#include "reports/text/characters.hpp"

namespace perfcheck {

std::string xml_text(std::string_view text) {
  std::string escaped;
  for (const char byte : visible_text(text, std::string::npos)) {
    switch (byte) {
      case '&': escaped += "&amp;"; break;
      case '<': escaped += "&lt;"; break;
      case '>': escaped += "&gt;"; break;
      case '"': escaped += "&quot;"; break;
      case '#': escaped += "&#35;"; break;  // `##[` is a command in a CI log
      default: escaped += byte;
    }
  }
  return escaped;
}

}  // namespace perfcheck
