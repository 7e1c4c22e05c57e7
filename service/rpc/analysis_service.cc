#include "service/rpc/convert.h"
#include "service/rpc/method.h"
#include "service/rpc/services.h"
#include "tictactoe/engine/notation.h"
#include "tictactoe/v1/analysis_service.grpc.pb.h"

namespace tictactoe::service {
namespace {

constexpr absl::Duration kDefaultBudget = absl::Milliseconds(100);
constexpr absl::Duration kLongestBudget = absl::Seconds(5);

// Stops the search when the caller leaves.
struct AnalysisReactor final : grpc::ServerUnaryReactor {
  void OnCancel() override { cancel.request_stop(); }
  void OnDone() override { delete this; }

  std::stop_source cancel;
};

class AnalysisService final : public v1::AnalysisService::CallbackService {
 public:
  AnalysisService(Core& core, const ApiKeys& keys, Metrics& metrics)
      : core_(core), method_("AnalyzePosition", keys, metrics) {}

  grpc::ServerUnaryReactor* AnalyzePosition(grpc::CallbackServerContext* context,
                                            const v1::AnalyzePositionRequest* request,
                                            v1::AnalyzePositionResponse* response) override {
    auto* reactor = new AnalysisReactor;
    const auto begin = [&](const Method::Call& call) -> absl::Status {
      ASSIGN_OR_RETURN(const Rules rules, ReadRules(request->variant(), request->tiebreak()));
      ASSIGN_OR_RETURN(absl::Duration budget, ReadDuration("time_budget", request->time_budget()));
      budget = budget == absl::ZeroDuration() ? kDefaultBudget : std::min(budget, kLongestBudget);
      const Record record = ReadRecord(request->record(), rules);
      if (!record.error.empty()) return InvalidField("record", record.error);
      if (record.position.over())
        return Refuse(Reason::kGameOver, "This record ends the game, so there is no move to find.");
      core_.pool.Add({record.position, absl::ToChronoMicroseconds(budget),
                      AnswerBy(*context, std::chrono::hours(1)), reactor->cancel,
                      [call, response](const absl::StatusOr<Analysis>& analysis) {
                        if (analysis.ok()) WriteAnalysis(*analysis, *response);
                        call.Finish(analysis.status());
                      }});
      return absl::OkStatus();
    };
    return method_.Serve(context, begin, reactor);
  }

 private:
  Core& core_;
  const Method method_;
};

}  // namespace

std::unique_ptr<grpc::Service> NewAnalysisService(Core& core, const ApiKeys& keys,
                                                  Metrics& metrics) {
  return std::make_unique<AnalysisService>(core, keys, metrics);
}

}  // namespace tictactoe::service
