// The job that each player has: it writes an erasure or an admin's renaming into their games, and
// erases a player who has none. It can be cut short anywhere, and goes on when it is run again.
#pragma once

#include "service/play/upkeep.h"
#include "service/players/accounts.h"

namespace tictactoe::service {

class Chores {
 public:
  struct Parts {
    Store& store;
    Notices& notices;
    Recorder& recorder;
    Referee& referee;
    GameRemover& remover;
    OutageDetector& outages;
    Upkeep& upkeep;
    Accounts& accounts;
    const Directory& directory;
  };

  explicit Chores(const Parts& parts) : parts_(parts) {}

  // As a JobRunner::Handler.
  Task<absl::StatusOr<absl::Time>> Run(const Call& call, const Job& job);

 private:
  struct Work {
    PlayerId player;
    Chore chore = Chore::kNone;
    std::string name;              // For a renaming.
    std::optional<ListKey> place;  // The newest game that is still to be done, if any is done.
  };

  Task<absl::StatusOr<absl::Time>> EraseIfIdle(const Call& call, const PlayerId& player,
                                               absl::Time created);
  // Gives whether it has reached the last game. If not, `work.place` says how far it has come.
  Task<absl::StatusOr<bool>> RewriteSome(const Call& call, Work& work);
  Task<> RewriteInto(const Call& call, const Work& work, GameId id, absl::Status& status);
  Task<absl::Status> Rewrite(const Call& call, const Work& work, const GameId& id);
  Task<absl::Status> NoteRenaming(const Call& call, const Work& work, bool finished);
  Task<absl::Status> EraseFromFeatures(const Call& call, const PlayerId& player);
  Task<absl::Status> FinishErasure(const Call& call, const Job& job, const PlayerId& player);

  const Parts parts_;
};

}  // namespace tictactoe::service
