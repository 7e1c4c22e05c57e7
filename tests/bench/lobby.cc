// A rush of seeks, the rounds of a large Swiss, a crowd in the lobby, and the ladder.
#include "tests/bench/benchmarks.h"
#include "tests/bench/club.h"
#include "tests/support/postgres.h"
#include "tictactoe/engine/random.h"

namespace tictactoe::bench {
namespace {

// The players of a club, each with their own stream, and the newest game that each has been told
// of.
struct Seated {
  explicit Seated(Club& club) : games(club.count) {
    club.Connect(
        club.count, "PlayerService/WatchPlayer", RequestBy<v1::WatchPlayerRequest>,
        [this](int player, std::string_view bytes) {
          const auto state = Parsed<v1::WatchPlayerResponse>(bytes);
          for (const v1::Game& game : state.games()) {
            if (game.state() != v1::GAME_STATE_IN_PROGRESS || game.id() == games[player].id())
              continue;
            games[player] = game;
            ++seatings;
            token_of[state.profile().id()] = TokenOfPlayer(player);
          }
        });
  }

  std::vector<v1::Game> games;
  std::map<std::string, std::string> token_of;
  int seatings = 0;
};

v1::CreateSeekRequest SeekBy(int player) {
  auto seek = RequestBy<v1::CreateSeekRequest>(player);
  seek.set_variant(v1::VARIANT_ULTIMATE);
  seek.set_rated(true);
  seek.mutable_time_control()->mutable_initial()->set_seconds(3000);
  seek.mutable_time_control()->mutable_first_move()->set_seconds(3000);
  return seek;
}

// From the first call until the last player has been told of their game.
void TimeSeeks(const std::string& name, const std::string& store) {
  Generator generator;
  Club club(generator, store, 1000);
  const Seated players(club);
  const Stopwatch watch;
  club.CallMany(club.count, "LobbyService/CreateSeek", SeekBy, /*at_once=*/club.count);
  generator.RunUntil([&] { return players.seatings == club.count; });
  Report(name + ".pair_1000_seeks_s", watch.seconds());
}

// The first round is timed from StartTournament, and each other from the last game's end.
void TimeRounds(const std::string& name, const std::string& store, int rounds) {
  Generator generator;
  Club club(generator, store, 512);
  Seated players(club);
  const testing::Api api(club.server.address());
  const std::string owner = "owner_token: 'the-token-of-the-organiser' ";
  const std::string settings = absl::StrCat("games_per_pairing: 1 rated: true rounds: ", rounds);
  const std::string id = api.Ask<v1::CreateTournamentResponse>(owner + settings)->tournament().id();
  club.CallMany(club.count, "TournamentService/JoinTournament", [&id](int player) {
    auto join = RequestBy<v1::JoinTournamentRequest>(player);
    join.set_tournament_id(id);
    return join;
  });

  Stopwatch watch;
  club.CallMany(1, "TournamentService/StartTournament", [&](int) {
    return testing::Text<v1::StartTournamentRequest>(owner + "tournament_id: '" + id + "'");
  });
  Samples seconds;
  for (int round = 1; round <= rounds; ++round) {
    generator.RunUntil([&] { return players.seatings == round * club.count; });
    seconds.Add(watch.seconds());
    std::map<std::string, v1::Game> games;
    for (const v1::Game& game : players.games) games[game.id()] = game;
    auto next = games.begin();
    club.CallMany(club.count / 2, "GameService/ResignGame", [&](int number) {
      const v1::Game& game = (next++)->second;
      v1::ResignGameRequest resign;
      resign.set_game_id(game.id());
      resign.set_seat_token(
          players.token_of[(Scramble(number) % 2 == 0 ? game.x() : game.o()).player_id()]);
      return resign;
    });
    watch = Stopwatch();
  }
  Report(name + ".start_round_of_512_s.median", seconds.Median());
  Report(name + ".start_round_of_512_s.worst", seconds.Quantile(1));
}

// A thousand games from the public lobby, which are played at random.
class BusyLobby {
 public:
  BusyLobby(Generator& generator, const std::string& store) : club(generator, store, 2000) {
    club.CallMany(club.count, "LobbyService/CreateSeek", SeekBy);
    const testing::Api api(club.server.address());
    Require(testing::Eventually([&] { return api.WatchLobby()->Read()->game_count() == 1000; }),
            "all are paired");
    std::map<std::string, Table> tables;
    for (int player = 0; player < club.count; ++player) {
      const v1::WatchPlayerResponse state = api.WatchPlayer(TokenOfPlayer(player))->Read().value();
      const v1::Game& game = state.games(0);
      Table& table = tables.try_emplace(game.id(), game).first->second;
      table.tokens[game.x().player_id() == state.profile().id() ? 0 : 1] = TokenOfPlayer(player);
    }
    for (const auto& [id, table] : tables) idle_.push_back(table);
  }

  // As Players::Pace.
  Samples Pace(double rate, double seconds) {
    Samples latencies;
    int unanswered = 0;
    const Clock::time_point start = Clock::now();
    for (int move = 0; move < rate * seconds; ++move) {
      const auto due = start + std::chrono::duration_cast<Clock::duration>(
                                   std::chrono::duration<double>(move / rate));
      while (Clock::now() < due) club.generator.Step(due);
      ++unanswered;
      Move([&, due] {
        latencies.Add(std::chrono::duration<double, std::milli>(Clock::now() - due).count());
        --unanswered;
      });
    }
    club.generator.RunUntil([&] { return unanswered == 0; });
    return latencies;
  }

  Club club;

 private:
  struct Table {
    explicit Table(v1::Game game) : game(std::move(game)) {}

    v1::Game game;
    std::array<std::string, 2> tokens;
  };

  void Move(const std::function<void()>& done) {
    Table table = idle_.front();
    idle_.pop_front();
    v1::MakeMoveRequest request;
    request.set_game_id(table.game.id());
    request.set_seat_token(table.tokens[table.game.turn() == v1::MARK_X ? 0 : 1]);
    *request.mutable_move() = table.game.legal_moves(random_.Below(table.game.legal_moves_size()));
    const auto on_reply = [this, table, done](std::string_view bytes) mutable {
      done();
      table.game = Parsed<v1::MakeMoveResponse>(bytes).game();
      if (table.game.state() == v1::GAME_STATE_IN_PROGRESS) idle_.push_back(table);
    };
    club.generator.Call(club.target, "GameService/MakeMove", request,
                        {on_reply, [](int code) { Require(code == 0, "every move is made"); }});
  }

  Random random_{1};
  std::deque<Table> idle_;
};

// The two servers take turns. Each turn outlasts a round of the lobby's messages, and a pause after
// it lets the last round end before the other server is measured.
void CompareCrowds(const std::string& name, const std::array<std::string, 2>& stores, bool quick) {
  Generator generator;
  std::array<BusyLobby, 2> lobbies = {BusyLobby(generator, stores[0]),
                                      BusyLobby(generator, stores[1])};
  int64_t states = 0;
  lobbies[1].club.Connect(
      5000, "LobbyService/WatchLobby", [](int) { return v1::WatchLobbyRequest(); },
      [&states](int, std::string_view bytes) { states += bytes.size() > 100 ? 1 : 0; });
  std::array<Samples, 2> latencies;
  constexpr double kTurnSeconds = 15;
  const int turns = quick ? 1 : 3;
  for (int turn = 0; turn < turns; ++turn) {
    latencies[0].Add(lobbies[0].Pace(500, kTurnSeconds));
    const int64_t before = states;
    latencies[1].Add(lobbies[1].Pace(500, kTurnSeconds));
    if (turn == 0)
      Report(name + ".seconds_between_lobby_messages",
             5000 * kTurnSeconds / static_cast<double>(states - before));
    for (int64_t seen = -1; std::exchange(seen, states) != states;) {
      for (const Stopwatch watch; watch.seconds() < 1;)
        generator.Step(Clock::now() + std::chrono::milliseconds(50));
    }
  }
  ReportLatency(name + ".move_ms.unwatched", latencies[0]);
  ReportLatency(name + ".move_ms.watched", latencies[1]);
}

void CompareLadders(const std::string& name, const std::array<std::string, 2>& stores, bool quick) {
  Generator generator;
  const int count = quick ? 200 : 2000;
  std::array<Club, 2> clubs = {Club(generator, stores[0], count),
                               Club(generator, stores[1], 10 * count)};
  for (Club& club : clubs) {
    const std::vector<std::string> made =
        club.CallMany(club.count / 2, "GameService/CreateGame", [](int number) {
          v1::CreateGameRequest request;
          request.set_rated(true);
          request.mutable_x()->set_player_token(TokenOfPlayer(2 * number));
          request.mutable_o()->set_player_token(TokenOfPlayer(2 * number + 1));
          return request;
        });
    club.CallMany(club.count / 2, "GameService/ResignGame", [&made](int number) {
      v1::ResignGameRequest resign;
      resign.set_game_id(Parsed<v1::CreateGameResponse>(made[number]).game().id());
      resign.set_seat_token(TokenOfPlayer(2 * number));
      return resign;
    });
    const testing::Api api(club.server.address());
    const auto is_rated = [&api](int player) {
      return !api.Ask<v1::GetPlayerResponse>("player_token: '" + TokenOfPlayer(player) + "'")
                  ->profile()
                  .ratings()
                  .empty();
    };
    for (int player = 0; player < club.count; player += 2) {
      Require(testing::Eventually([&] { return is_rated(player); }), "every game counts");
    }
  }
  std::array<Samples, 2> times;
  for (int turn = 0; turn < 1000; ++turn) {
    const Stopwatch watch;
    clubs[turn % 2].CallMany(1, "PlayerService/ListPlayers",
                             [](int) { return v1::ListPlayersRequest(); });
    times[turn % 2].Add(1000 * watch.seconds());
  }
  Report(name + ".ladder_ms.small", times[0].Median());
  Report(name + ".ladder_ms.large", times[1].Median());
}

void MeasureLobby(const std::string& name, const std::function<std::string()>& new_store,
                  bool quick) {
  const auto is_wanted = [&](const std::string& part) {
    return (name + "." + part).find(OnlyPart()) != std::string::npos;
  };
  if (is_wanted("seeks")) TimeSeeks(name, new_store());
  if (is_wanted("rounds")) TimeRounds(name, new_store(), quick ? 3 : 9);
  if (is_wanted("crowd")) CompareCrowds(name, {new_store(), new_store()}, quick);
  if (is_wanted("ladder")) CompareLadders(name, {new_store(), new_store()}, quick);
}

}  // namespace

void Lobby(bool quick) {
  const testing::Scratch folder;
  int files = 0;
  MeasureLobby(
      "lobby.sqlite", [&] { return absl::StrCat("sqlite:", folder.path(), "/", ++files); }, quick);
  testing::Postgres postgres;
  MeasureLobby(
      "lobby.postgres", [&] { return postgres.Url(postgres.NewDatabase()); }, quick);
}

}  // namespace tictactoe::bench
