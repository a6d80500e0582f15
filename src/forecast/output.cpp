#include "forecast/output.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "results/run_files.hpp"

namespace porograph {

namespace fs = std::filesystem;

RunOutput::RunOutput(const fs::path& folder, bool page, const Deck& deck,
                     const Simulation& simulation)
    : destination_(folder),
      folder_(folder),
      simulation_(simulation),
      requests_(deck.requests.restart) {
  const Case& model = simulation.model();
  if (!deck.restart_file.empty()) {
    earlier_run_ = fs::proximate(deck.restart_file, folder).replace_extension();
    if (earlier_run_ == model.name) {
      throw InputError(
          fmt::format("the results would replace {}, which RESTART reads; give the "
                      "deck another name, or choose another place with -o",
                      deck.restart_file.string()));
    }
  }
  if (page) page_.emplace(simulation);
  if (deck.description.pillars.empty()) return;
  write_grid_files(folder_.path(), model, deck.description);
  const auto dates = std::ranges::count_if(requests_, &RestartRequest::wanted);
  if (!requests_.empty()) restart_.emplace(folder_.path(), model, dates);
  if (simulation.state().time == model.schedule.time_after(simulation.period())) write_restart();
}

void RunOutput::record() {
  write_restart();
  if (page_) page_->record();
}

void RunOutput::write_restart() {
  const std::size_t report = simulation_.period();
  if (!restart_ || !requests_[report].wanted) return;
  const Case& model = simulation_.model();
  const State& state = simulation_.state();
  std::vector<CellField> fields = solution_fields(model, state);
  for (const bool reservoir : {false, true}) {
    if (!(reservoir ? requests_[report].reservoir_flows : requests_[report].surface_flows))
      continue;
    if (!faces_) faces_.emplace(model.grid);
    std::ranges::move(flux_fields(model, *faces_, state, simulation_.face_rates(), reservoir),
                      std::back_inserter(fields));
  }
  restart_->write(report, fields, &state);
}

void RunOutput::write(const Summary& summary) {
  if (restart_) restart_->close();
  write_summary_files(folder_.path(), simulation_.model(), summary, earlier_run_.string());
  folder_.write("summary.csv", summary_table(summary));
  folder_.write("steps.csv", steps_table(simulation_.steps()));
  if (page_) folder_.write("report.html", page_->html());
}

// The print file says that a run is whole, so it goes first and comes back last, and nothing is
// left of an earlier run that would pass for part of this one.
void RunOutput::commit(std::string_view printed) {
  const std::string& name = simulation_.model().name;
  folder_.write(name + ".PRT", printed);
  std::error_code ignored;
  for (const char* ending : {".PRT", ".SMSPEC", ".UNSMRY", ".UNRST", ".ESMRY", ".RSM", ".RFT"})
    fs::remove(destination_ / (name + ending), ignored);
  if (!page_) fs::remove(destination_ / "report.html", ignored);
  folder_.commit(name + ".PRT");
}

}  // namespace porograph
