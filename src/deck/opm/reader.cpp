#include <fmt/core.h>

#include <cmath>
#include <opm/io/eclipse/EclFile.hpp>
#include <set>

#include "deck/keywords.hpp"
#include "deck/opm/block_sizes.hpp"
#include "deck/opm/file_stack.hpp"
#include "deck/opm/skipping.hpp"
#include "deck/opm/summary_section.hpp"
#include "deck/opm/validation.hpp"
#include "deck/opm/words.hpp"

namespace porograph::deck {
namespace {

constexpr std::string_view sections = "RUNSPEC GRID EDIT PROPS REGIONS SOLUTION SUMMARY SCHEDULE";

/// A list of mnemonics that lacks its slash would swallow the next keyword without a trace.
void check_mnemonics(const std::string& name, std::span<const Token> tokens, const Source& source) {
  for (const Token& token : tokens) {
    const std::string word = upper(token.text);
    const Allowance allowance = find_keyword(word);
    const bool scheduled =
        allowance && allowance.topic->sections == "SCHEDULE" && !has_word("WELSPECS COMPDAT", word);
    if (scheduled || has_word("SCHEDULE INCLUDE", word)) {
      source.fail(fmt::format("{} runs on into {}; a / is missing", name, word));
    }
  }
}

class Reader {
 public:
  Reader(Input& input, Source source, const DeckOptions& options, std::string section = {})
      : input_(input), files_(std::move(source), options), section_(std::move(section)) {}
  void read();
  void finish();

 private:
  std::string read_name();
  bool read_file_keyword(const std::string& name);
  void start_section(const std::string& name);
  void read_keyword(const std::string& name);
  bool admit(const std::string& name, const Allowance& allowance);
  void ignore(const std::string& name, const Allowance& allowance);
  void read_array(const std::string& name, const Allowance& allowance);
  void add_array(const std::string& name, Opm::DeckItem values);
  std::size_t array_size(const std::string& name) const;
  void read_import();
  Opm::DeckKeyword read_records(const std::string& name, const Allowance& allowance);
  std::size_t record_count(const Opm::ParserKeyword& definition);
  bool take_block_size(std::vector<Token>& tokens, std::vector<Token>& last_box);
  Box box_of(std::span<const Token> bounds) const;
  void take_note(const std::string& name, std::span<const Token> tokens);
  const Opm::ParserKeyword& define(const Allowance& allowance);
  void add(Opm::DeckKeyword keyword);

  Input& input_;
  FileStack files_;
  Source* source_ = nullptr;
  Opm::KeywordLocation location_;
  std::string section_;
  std::map<const KeywordRule*, Opm::ParserKeyword> definitions_;
  Box grid_;
  Box box_;
  BlockSizes block_sizes_;
  std::size_t report_steps_ = 0;
  std::set<std::string, std::less<>> wells_;
  std::set<std::string, std::less<>> groups_;
  bool grid_refused_ = false;
  bool restarts_ = false;
};

void Reader::read() {
  while ((source_ = files_.current()) != nullptr) {
    if (source_->peek() == '/') {  // Stray slashes are common, and mean nothing.
      source_->skip_line();
      continue;
    }
    const std::string name = read_name();
    if (name == "END") break;
    location_ = {name, source_->path().string(), source_->line()};
    if (read_file_keyword(name)) continue;
    has_word(sections, name) ? start_section(name) : read_keyword(name);
  }
}

void Reader::finish() {
  block_sizes_.move_to(input_, grid_);
  input_.files = files_.finish();
  if (grid_refused_) input_.fail("", "the grid or the units of this deck cannot be read");
}

std::string Reader::read_name() {
  if (!is_letter(source_->peek())) {
    source_->fail(fmt::format(
        "expected a keyword and found '{}'{}", excerpt(source_->line_ahead()),
        location_.keyword.empty()
            ? "; is this an ECLIPSE deck?"
            : fmt::format("; has {} more records or tables than declared?", location_.keyword)));
  }
  std::string name = upper(excerpt(source_->word()));
  std::string_view rest = source_->line_ahead();
  rest.remove_prefix(std::min(rest.find_first_not_of(" \t"), rest.size()));
  const bool data_follows = rest.find_first_of("0123456789'.") == 0 && source_->slash_ahead();
  if (data_follows && (name == "INCLUDE" || find_keyword(name))) {
    source_->fail(fmt::format("the data of {} must start on the line after it", name));
  }
  source_->skip_line();
  return name;
}

/// The keywords that say what to read next.
bool Reader::read_file_keyword(const std::string& name) {
  if (name == "INCLUDE") {
    files_.read_include();
  } else if (name == "PATHS") {
    files_.read_paths();
  } else if (name == "IMPORT") {
    read_import();
  } else if (name == "ENDINC") {
    files_.leave();
  } else if (name == "SKIP" || name == "SKIP100") {
    if (!skip_block("ENDSKIP", *source_)) source_->fail("the file ends after SKIP without ENDSKIP");
  } else {
    return name == "SKIP300" || name == "ENDSKIP";
  }
  return true;
}

void Reader::start_section(const std::string& name) {
  if (!section_.empty() && sections.find(name) <= sections.find(section_)) {
    source_->fail(fmt::format("{} follows {}; the order is {}", name, section_, sections));
  }
  if (name != "RUNSPEC") input_.require("DIMENS", "the size of the grid");
  block_sizes_.move_to(input_, grid_);
  section_ = name;
  box_ = grid_;
  add({location_, name});
}

void Reader::read_keyword(const std::string& name) {
  const Allowance allowance = find_keyword(name);
  if (allowance && allowance.topic->treatment == Treatment::ignored) return ignore(name, allowance);
  if (section_.empty()) {
    source_->fail(fmt::format("found '{}' before RUNSPEC; is this an ECLIPSE deck?", name));
  }
  if (section_ == "SUMMARY" && !allowance) {
    return input_.summary.push_back(read_summary_request(name, *source_));
  }
  if (!admit(name, allowance)) return skip_keyword(name, *source_);
  if (name == "GDFILE") {
    const std::string path = std::filesystem::absolute(files_.read_path(name)).string();
    Opm::DeckItem item("filename", std::string());
    item.push_back(path);
    return add(array_keyword(location_, std::move(item)));
  }
  if (define(allowance).isDataKeyword()) return read_array(name, allowance);
  if (name == "ENDBOX") box_ = grid_;
  add(read_records(name, allowance));
  if (name != "RESTART") return;
  const Opm::DeckRecord& restart = input_.record(name);
  input_.restart_file =
      files_.find_restart(restart.getItem(0).get<std::string>(0), restart.getItem(1).get<int>(0));
  restarts_ = true;
}

bool Reader::admit(const std::string& name, const Allowance& allowance) {
  if (allowance && has_word(allowance.topic->sections, section_)) return true;
  std::string reason = "is not supported, and may change the answer";
  if (allowance) {
    reason = fmt::format("is supported in {}, not in {}", allowance.topic->sections, section_);
  } else if (const RefusedFeature* refused = find_refused(name)) {
    reason = fmt::format("not simulated: {}", refused->feature);
    grid_refused_ |= refused->changes_grid;
  } else if (!is_known(name)) {
    reason = "is not a known keyword; check its spelling";
  }
  input_.refuse({name, fmt::format("{}:{}", location_.filename, location_.lineno), reason});
  return false;
}

void Reader::ignore(const std::string& name, const Allowance& allowance) {
  if (!input_.has(name)) {
    input_.ignored.push_back({name, source_->place(), std::string(allowance.topic->title)});
  }
  input_.places[name] = source_->place();
  if (name == "TITLE") {
    source_->peek();
    std::string_view title = source_->line_ahead();
    title = title.substr(0, title.find_last_not_of(" \t") + 1);
    if (!has_word("FIELD NOGRAV GAS DIMENS START", title)) source_->skip_line();
  } else if (define(allowance).isDataKeyword()) {
    source_->skip_record(name);
  } else {
    read_records(name, allowance);
  }
}

std::size_t Reader::array_size(const std::string& name) const {
  const std::size_t pillars = (grid_.length(0) + 1) * (grid_.length(1) + 1);
  if (name == "COORD") return 6 * pillars;
  if (name == "DEPTHZ") return pillars;
  if (name == "ZCORN") return 8 * grid_.count();
  if (name == "MAPAXES") return 6;
  if (has_word("DXV DYV DZV", name)) return grid_.length(name[1] - 'X');
  return name.starts_with("TBLK") ? grid_.count() : box_.count();
}

void Reader::read_array(const std::string& name, const Allowance& allowance) {
  RecordReader reader(name, allowance, define(allowance), *source_, input_);
  const bool by_cell =
      allowance.topic->treatment == Treatment::cell_array || BlockSizes::covers(name);
  add_array(name, reader.array(array_size(name), by_cell ? &box_ : nullptr));
}

void Reader::add_array(const std::string& name, Opm::DeckItem values) {
  const std::size_t expected = array_size(name);
  if (values.data_size() > expected ||
      (values.data_size() < expected && !BlockSizes::covers(name))) {
    source_->fail(fmt::format("{} has {} values; expected {}", name, values.data_size(), expected));
  }
  if (!BlockSizes::covers(name)) return add(array_keyword(location_, std::move(values)));
  std::vector<double> sizes = values.getData<double>();
  const std::vector<Opm::value::status>& status = values.getValueStatus();
  for (std::size_t n = 0; n < sizes.size(); ++n) {
    if (Opm::value::defaulted(status[n])) sizes[n] = NAN;
  }
  block_sizes_.assign(name, grid_, box_, sizes, false);
  input_.places[name] = fmt::format("{}:{}", location_.filename, location_.lineno);
}

void Reader::read_import() {
  const std::string path = files_.read_path("IMPORT").string();
  input_.places["IMPORT"] = source_->place();
  input_.guard("IMPORT", [&] {
    Opm::EclIO::EclFile file(path);
    for (const auto& [name, type, size] : file.getList()) {
      location_.keyword = name;
      const Allowance allowance = find_keyword(name);
      const bool numbers =
          type == Opm::EclIO::INTE || type == Opm::EclIO::REAL || type == Opm::EclIO::DOUB;
      if (allowance && (!numbers || !define(allowance).isDataKeyword())) continue;
      if (!admit(name, allowance)) continue;
      if (static_cast<std::size_t>(size) > array_size(name)) {
        source_->fail(fmt::format("{} in {} has too many values", name, path));
      }
      Opm::DeckItem item = empty_item(define(allowance).getRecord(0).get(0), input_);
      const auto copy = [&item](const auto& values) {
        const bool whole = item.is_int();
        for (const auto value : values) {
          whole ? item.push_back(static_cast<int>(value))
                : item.push_back(static_cast<double>(value));
        }
      };
      if (type == Opm::EclIO::INTE) copy(file.get<int>(name));
      if (type == Opm::EclIO::REAL) copy(file.get<float>(name));
      if (type == Opm::EclIO::DOUB) copy(file.get<double>(name));
      add_array(name, std::move(item));
    }
  });
}

/// How many records or tables a keyword has, where no empty record ends it.
std::size_t Reader::record_count(const Opm::ParserKeyword& definition) {
  if (definition.getSizeType() == Opm::FIXED) return definition.getFixedSize();
  if (definition.getSizeType() != Opm::OTHER_KEYWORD_IN_DECK) return SIZE_MAX;
  const Opm::KeywordSize& size = definition.getKeywordSize();
  const Allowance sizes = find_keyword(size.keyword());
  if (!sizes) return 1;
  const int declared = input_.keywords.hasKeyword(size.keyword())
                           ? input_.record(size.keyword()).getItem(size.item()).get<int>(0)
                           : define(sizes).getRecord(0).get(size.item()).getDefault<int>();
  return std::max(0, declared + size.size_shift());
}

Opm::DeckKeyword Reader::read_records(const std::string& name, const Allowance& allowance) {
  const Opm::ParserKeyword& definition = define(allowance);
  const bool open_ended = definition.getSizeType() == Opm::UNKNOWN || definition.min_size();
  const bool listed = definition.getSizeType() == Opm::SLASH_TERMINATED;
  RecordReader reader(name, allowance, definition, *source_, input_);
  Opm::DeckKeyword keyword(location_, name);
  std::vector<Token> last_box;
  for (std::size_t left = record_count(definition); left > 0;) {
    const char next = source_->peek();
    if (open_ended && (next == '\0' || is_letter(next)) && !source_->slash_ahead()) break;
    std::vector<Token> tokens = source_->record(name);
    if (!definition.isTableCollection() || tokens.empty()) --left;
    if (tokens.empty() && (listed || (definition.isTableCollection() && left == 0))) break;
    if (name == "EQUALS" && take_block_size(tokens, last_box)) continue;
    std::optional<Opm::DeckRecord> record = reader.record(keyword.size(), tokens);
    if (!record) continue;
    check_table(name, keyword.size(), record->getItem(0), *source_);
    if (name.starts_with("RPT")) check_mnemonics(name, tokens, *source_);
    take_note(name, tokens);
    keyword.addRecord(std::move(*record));
  }
  return keyword;
}

/// A record of EQUALS that gives no box takes that of the record before.
bool Reader::take_block_size(std::vector<Token>& tokens, std::vector<Token>& last_box) {
  if (tokens.size() < 2) return false;
  if (std::any_of(tokens.begin() + 2, tokens.end(), [](const Token& t) { return !t.defaulted; })) {
    last_box.assign(tokens.begin() + 2, tokens.end());
  }
  tokens.resize(2);
  tokens.insert(tokens.end(), last_box.begin(), last_box.end());

  const std::string name = upper(tokens[0].text);
  const std::optional<double> value = parse_number<double>(tokens[1].text);
  if (!BlockSizes::covers(name) || !value || section_ != "GRID") return false;
  block_sizes_.assign(name, grid_, last_box.empty() ? box_ : box_of(last_box), {&*value, 1}, true);
  input_.places[name] = source_->place();
  return true;
}

Box Reader::box_of(std::span<const Token> bounds) const {
  Box box = grid_;
  for (std::size_t n = 0; n < std::min<std::size_t>(bounds.size(), 6); ++n) {
    if (bounds[n].defaulted) continue;
    (n % 2 == 0 ? box.low : box.high)[n / 2] =
        std::max(parse_number<int>(bounds[n].text).value_or(0), 0) - 1;
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (box.low[axis] < 0 || box.low[axis] > box.high[axis] || box.high[axis] > grid_.high[axis]) {
      source_->fail(fmt::format("{} has a box from {} to {}, and the grid ends at {}",
                                location_.keyword, cell_name(box.low), cell_name(box.high),
                                cell_name(grid_.high)));
    }
  }
  return box;
}

/// Keeps what later keywords depend on, and holds the deck to the limits.
void Reader::take_note(const std::string& name, std::span<const Token> tokens) {
  const auto limit = [&](double count, std::size_t most, std::string_view what) {
    if (count <= static_cast<double>(most)) return;
    source_->fail(
        fmt::format("{} brings the deck to {:.0f} {}; the limit is {}", name, count, what, most));
  };
  if (name == "DIMENS") {
    double cells = 1.0;
    for (int axis = 0; axis < 3; ++axis) {
      grid_.high[axis] = parse_number<int>(tokens[axis].text).value_or(0) - 1;
      cells *= static_cast<double>(grid_.length(axis));
    }
    limit(cells, deck_limits::cells, "cells");
  }
  if (name == "BOX") box_ = box_of(tokens);
  if (has_word("EQUALS ADD MULTIPLY MINVALUE MAXVALUE COPY", name) && tokens.size() > 2)
    box_of(tokens.subspan(2));
  if (has_word("OPERATE FAULTS AQUANCON", name)) box_of(tokens.subspan(1));
  if (name == "TSTEP") report_steps_ += tokens.size();
  if (name == "DATES") ++report_steps_;
  if (name == "WELSPECS") wells_.emplace(tokens[0].text);
  if (name == "WELSPECS" || name == "GRUPTREE")
    groups_.emplace(tokens[name == "WELSPECS" ? 1 : 0].text);
  limit(report_steps_, deck_limits::report_steps, "report steps");
  limit(wells_.size(), deck_limits::wells, "wells");
  limit(groups_.size(), deck_limits::wells, "groups");
  limit(report_steps_ * (wells_.size() + groups_.size()), deck_limits::well_steps,
        "wells and groups times report steps");
  if (find_keyword(name).rule->items.find("=array") != std::string_view::npos) {
    input_.places[upper(tokens[name.starts_with("COPY") ? 1 : 0].text)] = source_->place();
  }
}

const Opm::ParserKeyword& Reader::define(const Allowance& allowance) {
  const auto found = definitions_.find(allowance.rule);
  if (found != definitions_.end()) return found->second;
  return definitions_.emplace(allowance.rule, allowance.rule->define()).first->second;
}

void Reader::add(Opm::DeckKeyword keyword) {
  input_.places[keyword.name()] = place_of(keyword);
  if (keyword.name() == "SKIPREST") return;  // opm-common would look for a restart of its own.
  if (restarts_ && section_ == "SCHEDULE" && keyword.name() != section_)
    return input_.held_schedule.push_back(std::move(keyword));
  input_.guard(keyword.name(), [&] { input_.keywords.addKeyword(std::move(keyword)); });
}

}  // namespace

void read_input(const std::filesystem::path& path, const DeckOptions& options, Input& input) {
  input.path = path;
  Reader reader(input, Source(path), options);
  input.keywords.setDataFile(path.string());
  reader.read();
  reader.finish();
}

void read_schedule_text(const std::filesystem::path& origin, std::string text, Input& input) {
  const auto places = input.places;
  Reader(input, Source(origin, std::move(text)), {}, "SCHEDULE").read();
  for (const auto& [keyword, place] : places) input.places[keyword] = place;
}

}  // namespace porograph::deck
