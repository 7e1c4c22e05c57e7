// A caller at an address of its own, who asks for much and reads nothing.
#pragma once

#include <google/protobuf/message.h>

#include <string>
#include <vector>

#include "service/base/descriptor.h"

namespace tictactoe::testing {

// Each `address` is IP:PORT on loopback. Its connections close when it is destroyed.
class GreedyPeer {
 public:
  GreedyPeer();

  // Each of these opens one more connection, which the server may refuse.
  void Connect(const std::string& address, const std::string& bytes = "");
  // Sends the request `count` times. With a `body` it is a POST.
  void AskOverHttp(const std::string& address, const std::string& target,
                   const std::string& body = "", int count = 1);
  // Starts `count` calls of the RPC that takes `request`.
  void CallOverGrpc(const std::string& address, const google::protobuf::Message& request,
                    int count);
  void CallOverSocket(const std::string& address, const google::protobuf::Message& request,
                      int count);

  // From now on every packet for it is dropped, as if its cable were pulled.
  void Vanish() const;

 private:
  std::vector<service::Descriptor> connections_;
};

}  // namespace tictactoe::testing
