#include "report/page.hpp"

#include <fmt/core.h>

#include <boost/beast/core/detail/base64.hpp>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/version.hpp"
#include "report/cell_map.hpp"

namespace porograph::embedded {
std::string_view chart_library();
std::string_view page_style();
std::string_view page_script();
std::string_view charts_script();
std::string_view maps_script();
}  // namespace porograph::embedded

namespace porograph::report {
namespace {

/// Single precision is more than a picture shows, and half the digits.
using Json = nlohmann::basic_json<std::map, std::vector, std::string, bool, std::int64_t,
                                  std::uint64_t, float>;

/// JSON that can stand inside a script element, whatever the text in it.
std::string inert(const Json& value) {
  std::string text;
  for (const char letter : value.dump(-1, ' ', false, Json::error_handler_t::replace)) {
    if (letter == '<') {
      text += "\\u003c";
    } else {
      text += letter;
    }
  }
  return text;
}

/// Appends an object, with `more` members that are JSON already.
void append(std::string& blocks, Json block, const Choices& when = {}, std::string_view more = {}) {
  block["when"] = Json::array();
  for (const Choice& choice : when)
    block["when"].push_back(Json::array({choice.control, choice.option}));
  blocks += inert(block);
  blocks.pop_back();
  blocks.append(more).append("},\n");
}

template <class Value>
std::string base64(const std::vector<Value>& values) {
  namespace codec = boost::beast::detail::base64;
  const std::size_t bytes = values.size() * sizeof(Value);
  std::string text(codec::encoded_size(bytes), '=');
  codec::encode(text.data(), values.data(), bytes);
  return text;
}

template <class Figure>
Json figure(std::string_view kind, const Figure& figure) {
  return {{"kind", kind}, {"title", figure.title}, {"caption", figure.caption}};
}

Json describe(const Axis& axis) {
  Json json = {{"label", axis.label}, {"log", axis.log}, {"categories", axis.categories}};
  if (axis.start) json["start"] = axis.start->time_since_epoch().count();
  return json;
}

Json describe(const Table::Cell& cell) {
  if (const auto* text = std::get_if<std::string>(&cell)) return *text;
  const double number = std::get<double>(cell);
  if (std::abs(number) < 1e15 && number == std::round(number)) return std::llround(number);
  return number;
}

}  // namespace

Page::Page(std::string_view title, std::string_view subtitle) {
  append(blocks_, {{"kind", "title"}, {"title", title}, {"text", subtitle}});
}

void Page::summary(std::string_view text) {
  append(blocks_, {{"kind", "summary"}, {"text", text}});
}

void Page::headline(std::string_view label, std::string_view value) {
  append(blocks_, {{"kind", "headline"}, {"title", label}, {"text", value}});
}

void Page::section(std::string_view title, std::string_view introduction) {
  append(blocks_, {{"kind", "section"}, {"title", title}, {"text", introduction}});
}

void Page::text(std::string_view paragraph, const Choices& when) {
  append(blocks_, {{"kind", "text"}, {"text", paragraph}}, when);
}

void Page::add(const Chart& chart, const Choices& when) {
  static constexpr std::array marks{"line", "dashed", "line_and_points", "points", "bars"};
  Json block = figure("chart", chart);
  block["x"] = describe(chart.x);
  block["y"] = describe(chart.y);
  block["series"] = Json::array();
  const std::vector<double>* last_x = nullptr;
  for (const Series& series : chart.series) {
    Json json = {{"name", series.name},
                 {"y", series.y},
                 {"low", series.low},
                 {"high", series.high},
                 {"mark", marks[static_cast<int>(series.mark)]},
                 {"colour", series.colour}};
    if (last_x == nullptr || *last_x != series.x) json["x"] = series.x;
    last_x = &series.x;
    block["series"].push_back(std::move(json));
  }
  append(blocks_, std::move(block), when);
}

void Page::add(const Table& table, const Choices& when) {
  Json block = figure("table", table);
  block["header"] = table.header;
  Json& rows = block["rows"] = Json::array();
  for (const auto& cells : table.rows) {
    Json& row = rows.emplace_back(Json::array());
    for (const Table::Cell& cell : cells) row.push_back(describe(cell));
  }
  append(blocks_, std::move(block), when);
}

void Page::add(const Matrix& matrix, const Choices& when) {
  Json block = figure("matrix", matrix);
  block["rows"] = matrix.rows;
  block["columns"] = matrix.columns;
  block["values"] = matrix.values;
  block["shares"] = matrix.shares;
  append(blocks_, std::move(block), when);
}

void Page::add(const WellMap& map, const Choices& when) {
  Json block = figure("wellMap", map);
  block["lengthUnit"] = map.length_unit;
  block["valueUnit"] = map.value_unit;
  block["wells"] = block["arrows"] = Json::array();
  for (const WellMap::Well& well : map.wells) {
    block["wells"].push_back(
        {{"name", well.name}, {"x", well.x}, {"y", well.y}, {"injector", well.injector}});
  }
  for (const WellMap::Arrow& arrow : map.arrows) {
    block["arrows"].push_back(Json::array({arrow.from, arrow.to, arrow.value}));
  }
  append(blocks_, std::move(block), when);
}

void Page::add(const CellMap& map, const Choices& when) {
  Json block = figure("cellMap", map);
  block["size"] = map.size_;
  block["stride"] = map.stride_;
  block["aspect"] = map.aspect_;
  block["fields"] = block["frames"] = block["wells"] = Json::array();
  for (const CellMap::Field& field : map.fields_) {
    block["fields"].push_back({{"name", field.name},
                               {"log", field.log},
                               {"categories", field.categories},
                               {"gap", field.gap}});
  }
  for (const CellMap::Well& well : map.wells_) {
    block["wells"].push_back(
        {{"name", well.name}, {"injector", well.injector}, {"path", well.path}});
  }
  // Base64 needs no escapes, so the bulk goes past the JSON library.
  std::string bulk = fmt::format(R"(,"active":"{}","centres":"{}","codes":[)", base64(map.active_),
                                 base64(map.centres_));
  for (const CellMap::Frame& frame : map.frames_) {
    block["frames"].push_back(
        {{"field", frame.field}, {"date", frame.date}, {"low", frame.low}, {"high", frame.high}});
    bulk.append("\"").append(base64(frame.codes)).append("\",");
  }
  append(blocks_, std::move(block), when, bulk.append("null]"));
}

std::string Page::html() const {
  return fmt::format(
      R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>Porograph</title>
<style>
{}</style>
</head>
<body>
<noscript>This page needs JavaScript. It loads nothing from anywhere.</noscript>
<script type="application/json" id="blocks">[
{}{{"kind":"footer","text":"Porograph {}"}}
]</script>
<script>
{}
</script>
<script>
"use strict";
{}{}{}</script>
</body>
</html>
)",
      embedded::page_style(), blocks_, version(), embedded::chart_library(),
      embedded::charts_script(), embedded::maps_script(), embedded::page_script());
}

}  // namespace porograph::report
