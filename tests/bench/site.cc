// A whole site: 5,000 people who seek, play, watch and review at a person's pace.
#include <map>

#include "tests/bench/benchmarks.h"
#include "tests/bench/club.h"
#include "tests/bench/players.h"

namespace tictactoe::bench {
namespace {

constexpr int kPlayers = 4000;
constexpr int kSpectators = 1000;
// These are means, and each pause is from none to twice as long.
constexpr double kSecondsForAMove = 5;
constexpr double kSecondsBetweenGames = 20;
constexpr double kSecondsInTheLobby = 15;
constexpr int kGamesForAReview = 100;

// Each person has a connection of their own, and keeps open the streams that the page would.
class Crowd {
 public:
  explicit Crowd(Club& club) : club_(club), people_(kPlayers + kSpectators) {
    for (int number = 0; number < std::ssize(people_); ++number) {
      Person& person = people_[number];
      person = {.number = number, .target = club.generator.Connect(club.server.address(), 1)};
      After(kSecondsBetweenGames, [this, &person] { Arrive(person); });
    }
  }

  void Run(double seconds) {
    for (const Stopwatch watch; watch.seconds() < seconds;) {
      while (!agenda_.empty() && agenda_.begin()->first <= Clock::now()) {
        agenda_.extract(agenda_.begin()).mapped()();
      }
      club_.generator.Step(Clock::now() + std::chrono::milliseconds(2));
    }
  }

  int64_t moves = 0;
  int64_t games = 0;
  int64_t reviews = 0;

 private:
  struct Person {
    int number = 0;
    int target = 0;
    std::string game = {};  // The one that they play, or played last.
    Generator::Cancel leave_lobby = [] {};
  };

  void After(double mean_seconds, std::function<void()> act) {
    const std::chrono::milliseconds pause(random_.Below(static_cast<int>(2000 * mean_seconds)));
    agenda_.emplace(Clock::now() + pause, std::move(act));
  }

  template <typename Response>
  Generator::Cancel Call(const Person& person, const char* method,
                         const google::protobuf::MessageLite& request,
                         const std::function<void(const Response&)>& on_message) {
    const auto on_end = [method](int code) {
      Require(code == 0 || code == static_cast<int>(absl::StatusCode::kCancelled), method);
    };
    const auto receive = [on_message](std::string_view bytes) {
      on_message(Parsed<Response>(bytes));
    };
    return club_.generator.Call(person.target, method, request, {receive, on_end});
  }

  void Arrive(Person& person) {
    const auto on_state = [this, &person](const v1::WatchPlayerResponse& state) {
      for (const v1::Game& game : state.games()) {
        if (game.state() != v1::GAME_STATE_IN_PROGRESS || game.id() == person.game) continue;
        person.game = game.id();
        Play(person, game.x().player_id() == state.profile().id() ? v1::MARK_X : v1::MARK_O);
      }
    };
    Call<v1::WatchPlayerResponse>(person, "PlayerService/WatchPlayer",
                                  RequestBy<v1::WatchPlayerRequest>(person.number), on_state);
    GoToTheLobby(person);
  }

  void GoToTheLobby(Person& person) {
    person.leave_lobby =
        club_.generator.Call(person.target, "LobbyService/WatchLobby", v1::WatchLobbyRequest(), {});
    After(kSecondsInTheLobby,
          [this, &person] { person.number < kPlayers ? Seek(person) : Spectate(person); });
  }

  void Seek(const Person& person) {
    auto seek = RequestBy<v1::CreateSeekRequest>(person.number);
    seek.set_variant(v1::VARIANT_ULTIMATE);
    seek.set_rated(true);
    seek.mutable_time_control()->mutable_initial()->set_seconds(600);
    Call<v1::CreateSeekResponse>(person, "LobbyService/CreateSeek", seek, [](const auto&) {});
  }

  void Play(Person& person, v1::Mark mark) {
    person.leave_lobby();
    v1::WatchGameRequest watch = WatchRequest(person.game);
    watch.set_seat_token(TokenOfPlayer(person.number));
    watch.set_presence(true);
    const auto on_version = [this, &person, mark](const v1::WatchGameResponse& version) {
      const v1::Game& game = version.game();
      if (game.state() == v1::GAME_STATE_FINISHED) Finish(person, game, mark);
      if (game.turn() != mark) return;
      v1::MakeMoveRequest move;
      move.set_game_id(game.id());
      move.set_seat_token(TokenOfPlayer(person.number));
      *move.mutable_move() = game.legal_moves(random_.Below(game.legal_moves_size()));
      After(kSecondsForAMove, [this, &person, move] {
        Call<v1::MakeMoveResponse>(person, "GameService/MakeMove", move,
                                   [this](const auto&) { ++moves; });
      });
    };
    Call<v1::WatchGameResponse>(person, "GameService/WatchGame", watch, on_version);
  }

  void Finish(Person& person, const v1::Game& game, v1::Mark mark) {
    After(kSecondsBetweenGames, [this, &person] { GoToTheLobby(person); });
    if (mark != v1::MARK_X || ++games % kGamesForAReview != 0) return;
    v1::ReviewGameRequest review;
    review.set_record(game.record());
    review.set_node_budget(105'000);
    Call<v1::ReviewGameResponse>(
        person, "AnalysisService/ReviewGame", review,
        [this](const auto& verdict) { reviews += verdict.move_number() == 1; });
  }

  void Spectate(Person& person) {
    person.leave_lobby();
    const std::string& game = people_[random_.Below(kPlayers)].game;
    if (game.empty()) return GoToTheLobby(person);
    club_.generator.Call(person.target, "GameService/WatchGame", WatchRequest(game),
                         {.on_end = [this, &person](int) { GoToTheLobby(person); }});
  }

  Club& club_;
  Random random_{1};
  std::vector<Person> people_;
  std::multimap<Clock::time_point, std::function<void()>> agenda_;
};

}  // namespace

// The moves that are timed come from a generator and a thread of their own, so that they do not
// wait for the crowd's. They go to the site and to an idle server in turns.
void Site(bool quick) {
  testing::RaiseFileLimit();
  const testing::Scratch folder;
  Generator generator;
  Club club(generator, "sqlite:" + folder / "site.db", kPlayers + kSpectators);
  Crowd crowd(club);
  crowd.Run(5 * 60);
  const double early_mib = static_cast<double>(club.server.process().ResidentKib()) / 1024;
  Report("site.resident_mib.after_5_minutes", early_mib);
  const int minutes = quick ? 6 : 30;
  crowd.Run((minutes - 6) * 60);

  std::jthread timer([&] {
    const testing::Server idle({"--store=sqlite:" + folder / "idle.db"});
    Generator own;
    Players on_the_site(own, own.Connect(club.server.address()), 64);
    Players alone(own, own.Connect(idle.address()), 64);
    std::array<Samples, 2> p99s;
    Samples ratios;
    for (int round = 0; round < 5; ++round) {
      const double busy = on_the_site.Pace(200, 5).Quantile(0.99);
      const double quiet = alone.Pace(200, 5).Quantile(0.99);
      p99s[0].Add(busy);
      p99s[1].Add(quiet);
      ratios.Add(busy / quiet);
    }
    Report("site.move_p99_ms.site", p99s[0].Median());
    Report("site.move_p99_ms.idle", p99s[1].Median());
    Report("site.move_p99_ms.ratio", ratios.Median());
  });
  crowd.Run(60);
  timer.join();
  Report(absl::StrCat("site.resident_mib.after_", minutes, "_minutes"),
         static_cast<double>(club.server.process().ResidentKib()) / 1024);
  Report("site.server_cores", club.server.process().CpuSeconds() / (60 * minutes));
  Report("site.moves", static_cast<double>(crowd.moves));
  Report("site.games", static_cast<double>(crowd.games));
  Report("site.reviews", static_cast<double>(crowd.reviews));
}

}  // namespace tictactoe::bench
