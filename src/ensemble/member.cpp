#include "ensemble/member.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "connectivity/date.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/stopwatch.hpp"
#include "core/version.hpp"

namespace porograph {
namespace fs = std::filesystem;
using Json = nlohmann::json;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SummaryVector, key, keyword, name, number, unit, values)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MemberResult::Link, injector, producer, measure, share)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MemberResult, error, bad_input, warnings, seconds, worst_bound,
                                   start, units, vectors, links, task, inputs)

namespace {

constexpr int result_version = 1;
/// The largest error of a hydraulic share.
constexpr double link_bound = 1e-3;

/// Only a change matters: under another standard library, members are merely run again.
std::uint64_t digest(std::string_view bytes) {
  return std::hash<std::string_view>()(bytes);
}

std::string header_of(std::string_view body) {
  return fmt::format("porograph member {} {:016x}\n", result_version, digest(body));
}

std::string encoded(const Json& value) {
  std::string bytes;
  Json::to_cbor(value, bytes);
  return bytes;
}

std::string absolute_text(const fs::path& path) {
  return path.empty() ? "" : fs::absolute(path).string();
}

RunOptions options_of(const Json& task) {
  if (task.at("porograph") != version()) {
    throw std::runtime_error(fmt::format("this worker has Porograph {}, and its client {}",
                                         version(), task.at("porograph").get<std::string>()));
  }
  RunOptions options;
  options.tolerance = task.at("tolerance").get<double>();
  task.at("strict").get_to(options.strict);
  task.at("step_scale").get_to(options.step_scale);
  task.at("proposal").get_to(options.proposal);
  task.at("preconditioner").get_to(options.preconditioner);
  task.at("report").get_to(options.report);
  options.model = task.at("model").get<std::string>();
  if (const std::string output = task.at("output"); !output.empty()) options.output = output;
  return options;
}

std::vector<MemberResult::Link> links_of(const Simulation& simulation) {
  const DateConnectivity date =
      measure_connectivity(simulation, {.measures = {"hydraulic", "steady"}, .bound = link_bound});
  std::vector<MemberResult::Link> links;
  const auto add = [&](const char* measure, const connectivity::Pairs& shares) {
    for (std::size_t a = 0; a < shares.injectors; ++a) {
      for (std::size_t b = 0; b < shares.producers; ++b) {
        links.push_back({date.injectors[a].name, date.producers[b].name, measure, shares(a, b)});
      }
    }
  };
  if (date.hydraulic) add("hydraulic", date.hydraulic->share);
  if (date.steady) add("steady", date.steady->rate.row_shares());
  return links;
}

void forecast(const Json& task, const MemberTools& tools, const Monitor& monitor,
              MemberResult& result) {
  RunOptions options = options_of(task);
  options.methods = tools.choose_methods(options);
  options.monitor = {monitor.on_progress,
                     [&](std::string_view message) { result.warnings.emplace_back(message); }};
  const fs::path path = task.at("deck").get<std::string>();
  Deck deck = tools.read_case(path, Unsupported::refuse, options.monitor,
                              {task.at("includes").get<Replacements>()});
  std::vector<fs::path> files = deck.files;
  if (!options.model.empty()) files.push_back(options.model);
  for (const fs::path& file : files) result.inputs[absolute_text(file)] = digest(read_file(file));

  Run run(std::move(deck), std::move(options));
  run.finish();
  const Simulation& simulation = run.simulation();
  for (const StepRecord& step : simulation.steps()) {
    result.worst_bound = std::max(result.worst_bound, step.relative_bound);
  }
  result.start = simulation.model().start.time_since_epoch().count();
  result.units = simulation.model().units.name;
  result.vectors.assign(run.summary().vectors().begin(), run.summary().vectors().end());
  result.links = links_of(simulation);
}

}  // namespace

bool MemberResult::answers(std::string_view asked) const {
  return asked == task && std::ranges::all_of(inputs, [](const auto& input) {
           try {
             return digest(read_file(input.first)) == input.second;
           } catch (const InputError&) {
             return false;
           }
         });
}

std::string MemberResult::bytes() const {
  const std::string body = encoded(*this);
  return header_of(body) + body;
}

std::optional<MemberResult> MemberResult::parse(std::string_view bytes) {
  const std::string_view body = bytes.substr(bytes.find('\n') + 1);
  if (!bytes.starts_with(header_of(body))) return std::nullopt;
  return Json::from_cbor(body).get<MemberResult>();
}

std::string member_task(const Member& member, const RunOptions& options) {
  Json includes = Json::object();
  for (const auto& [name, file] : member.includes) includes[name] = absolute_text(file);
  return encoded({{"porograph", version()},
                  {"deck", absolute_text(member.deck)},
                  {"includes", includes},
                  {"tolerance", options.settings().tolerance},
                  {"strict", options.strict},
                  {"step_scale", options.step_scale},
                  {"proposal", options.proposal},
                  {"preconditioner", options.preconditioner},
                  {"model", absolute_text(options.model)},
                  {"report", options.report},
                  {"output", absolute_text(options.output.value_or(""))}});
}

MemberResult run_member(std::string_view task, const MemberTools& tools, const Monitor& monitor) {
  const Stopwatch watch;
  MemberResult result{.task = std::string(task)};
  try {
    forecast(Json::from_cbor(task), tools, monitor, result);
  } catch (const Interrupted&) {
    throw;
  } catch (const InputError& error) {
    result = {.error = error.what(), .bad_input = true};
  } catch (const std::bad_alloc&) {
    result = {.error = "out of memory"};
  } catch (const std::exception& error) {
    result = {.error = error.what()};
  }
  result.seconds = watch.seconds();
  return result;
}

}  // namespace porograph
