#include "tests/bench/floor.h"

#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <iostream>
#include <set>

#include "service/rpc/transport.h"
#include "tests/bench/generator.h"
#include "tictactoe/v1/game_service.grpc.pb.h"

namespace tictactoe::bench {
namespace {

class Nothing final
    : public v1::GameService::WithRawCallbackMethod_WatchGame<v1::GameService::CallbackService> {
 public:
  explicit Nothing(size_t reply_bytes) : padding_(reply_bytes, 'x'), slice_(padding_) {}

  grpc::ServerUnaryReactor* CreateGame(grpc::CallbackServerContext* context,
                                       const v1::CreateGameRequest* /*request*/,
                                       v1::CreateGameResponse* response) override {
    response->mutable_game()->set_id(std::string(36, 'i'));
    response->set_x_token(std::string(32, 'x'));
    response->set_o_token(std::string(32, 'o'));
    return Done(context);
  }

  grpc::ServerUnaryReactor* MakeMove(grpc::CallbackServerContext* context,
                                     const v1::MakeMoveRequest* /*request*/,
                                     v1::MakeMoveResponse* response) override {
    response->mutable_game()->set_record(padding_);
    if (watched_) {
      const std::scoped_lock lock(mutex_);
      for (Stream* stream : streams_) stream->Send();
    }
    return Done(context);
  }

  grpc::ServerWriteReactor<grpc::ByteBuffer>* WatchGame(
      grpc::CallbackServerContext* /*context*/, const grpc::ByteBuffer* /*request*/) override {
    const std::scoped_lock lock(mutex_);
    watched_ = true;
    return streams_.emplace_back(new Stream(slice_));
  }

 private:
  // Lives until the process is killed.
  class Stream final : public grpc::ServerWriteReactor<grpc::ByteBuffer> {
   public:
    explicit Stream(const grpc::Slice& slice) : message_(&slice, 1) { Send(); }
    void Send() {
      if (owed_++ == 0) StartWrite(&message_);
    }
    void OnWriteDone(bool ok) override {
      if (--owed_ > 0 && ok) StartWrite(&message_);
    }
    void OnDone() override {}

   private:
    const grpc::ByteBuffer message_;
    std::atomic<int> owed_ = 0;
  };

  static grpc::ServerUnaryReactor* Done(grpc::CallbackServerContext* context) {
    grpc::ServerUnaryReactor* reactor = context->DefaultReactor();
    reactor->Finish(grpc::Status::OK);
    return reactor;
  }

  const std::string padding_;
  const grpc::Slice slice_;
  std::atomic<bool> watched_ = false;
  std::mutex mutex_;
  std::vector<Stream*> streams_;
};

}  // namespace

void ServeFloor(const std::string& address, size_t reply_bytes) {
  Nothing service(reply_bytes);
  grpc::ServerBuilder builder;
  service::ConfigureTransport({}, builder);
  builder.AddListeningPort(address, grpc::InsecureServerCredentials());
  const std::unique_ptr<grpc::Server> server = builder.RegisterService(&service).BuildAndStart();
  Require(server != nullptr, "the floor's port is free");
  std::cout << "listening" << std::endl;
  server->Wait();
}

Floor::Floor(size_t reply_bytes)
    : process({testing::Binary("tictactoe-bench"), "floor", address, std::to_string(reply_bytes)}) {
  Require(process.ReadUntil("listening").has_value(), "the floor starts");
}

}  // namespace tictactoe::bench
