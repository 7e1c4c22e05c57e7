#include "service/http/embedded.h"

namespace tictactoe::service {

// Each included file holds string literals. The suffix keeps their zero bytes.
using std::string_view_literals::operator""sv;

std::map<std::string_view, std::string_view> PageFiles() {
  return {
#include "embedded/page_files.inc"
  };
}

std::string_view DescribedProtos() {
  return
#include "embedded/protos.inc"
      ""sv;
}

}  // namespace tictactoe::service
