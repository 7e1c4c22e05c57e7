// How a feature joins the server. It uses the core, which never includes it.
#pragma once

#include <functional>
#include <vector>

#include "service/app/core.h"
#include "service/store/schema.h"

namespace tictactoe::service {

struct Feature {
  Schema schema = {};
  // Adds its RPCs, jobs and listeners to a core that has not started.
  std::function<void(Core&)> attach;
};

// All that have registered.
inline std::vector<Feature>& Features() {
  static std::vector<Feature> features;
  return features;
}

// A feature defines one of these at namespace scope.
struct RegisterFeature {
  explicit RegisterFeature(Feature feature) { Features().push_back(std::move(feature)); }
};

// The store's own, and every feature's.
inline Schemas AllSchemas() {
  Schemas schemas = StoreSchemas();
  for (const Feature& feature : Features()) schemas.push_back(feature.schema);
  return schemas;
}

}  // namespace tictactoe::service
