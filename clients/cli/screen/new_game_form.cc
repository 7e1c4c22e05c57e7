#include "clients/cli/screen/new_game_form.h"

#include <cstdlib>

#include "clients/cli/screen/page.h"
#include "clients/cli/secrets/seats.h"
#include "clients/cli/text/glyphs.h"

namespace tictactoe::cli {
namespace {

// The places of the options in their fields.
enum OpponentOption : uint8_t { kComputer, kFriendHere, kFriendElsewhere };
enum VariantOption : uint8_t { kClassicOption, kUltimateOption, kMostBoardsOption };

constexpr int kFirstLevel = 3;
constexpr int kValueColumn = 18;
constexpr const char* kNoClock = "None";
constexpr const char* kClockOfFlags = "As the flags say";

std::string FirstName(const Flags& flags) {
  if (!flags.name.empty()) return flags.name;
  const char* user = std::getenv("USER");
  return user != nullptr && *user != '\0' && CheckName(user).ok() ? user : "Player";
}

}  // namespace

NewGameForm::NewGameForm(const Flags& flags)
    : flags_(flags),
      opponent_{"Opponent", {"The computer", "A friend at this keyboard", "A friend elsewhere"}},
      variant_{"Game", {"Classic", "Ultimate", "Ultimate, where most boards breaks a tie"}},
      level_{"Level",
             {"1, the gentlest", "2", "3", "4", "5", "6", "7", "8", "9", "10, full strength"},
             (flags.bot != 0 ? flags.bot : kFirstLevel) - 1},
      side_{"You play", {"X, and move first", "O, and move second"}, flags.side == v1::MARK_O},
      clock_{"Clock",
             {kNoClock, "1m+2s", "3m+2s", "5m+3s", "15m+10s", "30s/move", "1d/move", "3d/move",
              "7d/move"}},
      name_{.label = "Your name", .text = FirstName(flags)},
      other_name_{.label = "Their name", .text = "Friend"} {
  if (flags.game.variant() == v1::VARIANT_ULTIMATE) {
    const bool most_boards = flags.game.tiebreak() == v1::TIEBREAK_MOST_BOARDS;
    variant_.chosen = most_boards ? kMostBoardsOption : kUltimateOption;
  }
  if (flags.game.has_time_control()) clock_.options.insert(clock_.options.begin(), kClockOfFlags);
}

void NewGameForm::SuggestName(const std::string& name) {
  if (!name.empty() && flags_.name.empty() && name_.text == FirstName(flags_)) name_.text = name;
}

std::vector<NewGameForm::Field*> NewGameForm::Fields() {
  std::vector<Field*> fields = {&opponent_, &variant_};
  if (opponent_.chosen == kComputer) fields.push_back(&level_);
  fields.insert(fields.end(), {&side_, &clock_, &name_});
  if (opponent_.chosen == kFriendHere) fields.push_back(&other_name_);
  return fields;
}

std::optional<v1::CreateGameRequest> NewGameForm::Ask(Terminal& terminal) {
  focus_ = 0;
  for (std::string complaint;;) {
    Draw(terminal, complaint);
    if (Fields()[focus_]->options.empty()) terminal.AcceptPaste();
    const Key key = terminal.ReadKey();
    Field& field = *Fields()[focus_];
    if (key == kNoKey) continue;
    complaint.clear();
    if (field.options.empty() && EditText(key, field.text)) continue;
    if (IsBack(key)) return std::nullopt;
    if (key != kEnter) {
      Press(key == ' ' ? kRight : AsDirection(key));
      continue;
    }
    v1::CreateGameRequest request = Request();
    absl::Status names = CheckName(request.x().name());
    names.Update(CheckName(request.o().name()));
    if (names.ok()) return request;
    complaint = std::string(names.message());
  }
}

// A click moves to a field, and another steps through its options.
void NewGameForm::Press(Key key) {
  const std::vector<Field*> fields = Fields();
  const auto count = static_cast<int>(fields.size());
  Field& field = *fields[focus_];
  const auto options = static_cast<int>(field.options.size());
  if (key == kUp) {
    focus_ = (focus_ + count - 1) % count;
  } else if (key == kDown || key == kTab) {
    focus_ = (focus_ + 1) % count;
  } else if (key >= kItem && key != kItem + focus_) {
    focus_ = key - kItem;
  } else if (options > 0 && key == kLeft) {
    field.chosen = (field.chosen + options - 1) % options;
  } else if (options > 0 && (key == kRight || key >= kItem)) {
    field.chosen = (field.chosen + 1) % options;
  }
}

void NewGameForm::Draw(Terminal& terminal, const std::string& complaint) {
  constexpr int kValueWidth = kTextWidth - kValueColumn;
  terminal.Begin();
  DrawTitle(terminal, "New game", flags_.connection.server);
  int index = 0;
  for (const Field* field : Fields()) {
    const int row = 3 + 2 * index;
    const bool focused = index == focus_;
    Row value =
        focused ? DrawField(field->text, kValueWidth) : Row{{Fit(field->text, kValueWidth)}};
    if (!field->options.empty()) {
      const std::string& option = field->options[field->chosen];
      value = {{option, focused ? Style::kCursor : Style::kPlain}, {focused ? " ▸" : ""}};
      if (focused) terminal.Put(row, kValueColumn - 2, {{"◂"}});
    }
    terminal.Put(row, 2 * kMargin, {{field->label, focused ? Style::kStrong : Style::kFaint}});
    terminal.Put(row, kValueColumn, value);
    terminal.AddButton({row, kMargin, 1, kTextWidth}, kItem + index++);
  }
  DrawMessage(terminal, {complaint, Style::kAlarm});
  DrawKeys(terminal, {{"↑↓", "choose", kDown},
                      {"←→", "change", kRight},
                      {"Enter", "start", kEnter},
                      {"Esc", "back", kEscape}});
  terminal.Show();
}

v1::CreateGameRequest NewGameForm::Request() const {
  v1::CreateGameRequest request = flags_.game;
  request.set_variant(variant_.chosen == kClassicOption ? v1::VARIANT_CLASSIC
                                                        : v1::VARIANT_ULTIMATE);
  request.set_tiebreak(variant_.chosen == kMostBoardsOption ? v1::TIEBREAK_MOST_BOARDS
                                                            : v1::TIEBREAK_NONE);
  const std::string& clock = clock_.options[clock_.chosen];
  if (clock != kClockOfFlags) request.clear_time_control();
  if (clock != kClockOfFlags && clock != kNoClock) {
    ReadClock(clock, *request.mutable_time_control());
  }
  if (!flags_.allow_given) TurnOn("all", request);

  const bool first = side_.chosen == 0;
  (first ? request.mutable_x() : request.mutable_o())->set_name(name_.text);
  v1::Seat& other = *(first ? request.mutable_o() : request.mutable_x());
  if (opponent_.chosen == kComputer) SeatBot(level_.chosen + 1, other);
  if (opponent_.chosen == kFriendHere) other.set_name(other_name_.text);
  if (opponent_.chosen == kFriendElsewhere) other.set_open(true);
  return request;
}

}  // namespace tictactoe::cli
