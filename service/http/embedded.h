// Files that the build puts into the program.
#pragma once

#include <map>
#include <string_view>

namespace tictactoe::service {

// The browser board, as clients/web/bundle.cmake made it, by path: "/index.html".
std::map<std::string_view, std::string_view> PageFiles();

// A FileDescriptorSet of the public protos, with their comments.
std::string_view DescribedProtos();

}  // namespace tictactoe::service
