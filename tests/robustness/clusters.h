// Servers and their store, and the faults that can befall them.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "tictactoe/engine/random.h"

namespace tictactoe::testing {

struct Fault {
  std::string name;
  // Returns once the fault is over. False if it did not go as it should.
  std::function<bool(Random& random)> inject;
};

class Cluster {
 public:
  virtual ~Cluster() = default;

  virtual std::vector<std::string> addresses() const = 0;
  virtual std::vector<Fault> faults() = 0;
};

// Three replicas on PostgreSQL.
std::unique_ptr<Cluster> NewPostgresCluster();
// One server on SQLite, on a faulty disk.
std::unique_ptr<Cluster> NewSqliteCluster();
// Three replicas whose only fault is that each in turn is stopped with SIGTERM. If `other_server`
// names a program, they begin as that, and each is restarted as this build.
std::unique_ptr<Cluster> NewRollingCluster(const std::string& other_server);

}  // namespace tictactoe::testing
