#include "forecast/check.hpp"

#include <fmt/core.h>

#include "command.hpp"
#include "core/error.hpp"
#include "deck/keywords.hpp"
#include "learning/generate/load.hpp"

namespace porograph::cli {
namespace {

Command describe() {
  struct Arguments {
    std::filesystem::path deck;
    bool keywords = false;
  };
  const auto given = std::make_shared<Arguments>();
  return {"check",
          "Say what a deck holds and whether it can be run, without simulating",
          {{"deck", &given->deck, "An ECLIPSE deck"},
           {"--keywords", &given->keywords,
            "List the keywords that are simulated, ignored and refused"}},
          [given](const Monitor& monitor) {
            if (given->keywords) {
              fmt::print("{}", describe_keywords());
              return 0;
            }
            if (given->deck.empty()) throw InputError("give a deck to check, or --keywords");
            const Deck deck =
                load_case(given->deck, Unsupported::single_phase, {monitor.on_progress, {}});
            fmt::print("{}", check_report(deck));
            if (!deck.single_phase()) return 0;
            std::fflush(stdout);
            throw InputError("`porograph run` refuses this deck, first for " +
                             deck.refusals.front().text());
          }};
}

const Registration registration(describe);

}  // namespace
}  // namespace porograph::cli
