#include "deck/opm/allow_list.hpp"

#include <algorithm>
#include <opm/input/eclipse/Parser/ParserKeywords/A.hpp>
#include <opm/input/eclipse/Parser/ParserKeywords/B.hpp>
#include <opm/input/eclipse/Parser/ParserKeywords/C.hpp>
#include <opm/input/eclipse/Parser/ParserKeywords/D.hpp>
#include <opm/input/eclipse/Parser/ParserKeywords/E.hpp>
#include <opm/input/eclipse/Parser/ParserKeywords/F.hpp>
#include <opm/input/eclipse/Parser/ParserKeywords/G.hpp>
#include <opm/input/eclipse/Parser/ParserKeywords/I.hpp>
#include <opm/input/eclipse/Parser/ParserKeywords/K.hpp>
#include <opm/input/eclipse/Parser/ParserKeywords/L.hpp>
#include <opm/input/eclipse/Parser/ParserKeywords/M.hpp>
#include <opm/input/eclipse/Parser/ParserKeywords/N.hpp>
#include <opm/input/eclipse/Parser/ParserKeywords/O.hpp>
#include <opm/input/eclipse/Parser/ParserKeywords/P.hpp>
#include <opm/input/eclipse/Parser/ParserKeywords/R.hpp>
#include <opm/input/eclipse/Parser/ParserKeywords/S.hpp>
#include <opm/input/eclipse/Parser/ParserKeywords/T.hpp>
#include <opm/input/eclipse/Parser/ParserKeywords/U.hpp>
#include <opm/input/eclipse/Parser/ParserKeywords/V.hpp>
#include <opm/input/eclipse/Parser/ParserKeywords/W.hpp>
#include <opm/input/eclipse/Parser/ParserKeywords/Z.hpp>

#include "deck/opm/words.hpp"

namespace porograph::deck {
namespace {

// Defining only the keywords that a deck uses saves the 9 ms that opm-common's full set costs.
#define DEFINITION(name) [] { return Opm::ParserKeyword(Opm::ParserKeywords::name()); }
#define KEY(name, ...)                   \
  KeywordRule {                          \
#name, DEFINITION(name), __VA_ARGS__ \
  }

// clang-format off
std::vector<Topic> grid_topics() {
  return {
      {"Phases, units and sizes", Treatment::simulated, "RUNSPEC",
       {KEY(OIL), KEY(WATER), KEY(GAS), KEY(METRIC), KEY(FIELD), KEY(DIMENS), KEY(START),
        KEY(TABDIMS), KEY(EQLDIMS), KEY(AQUDIMS), KEY(REGDIMS), KEY(GRIDOPTS), KEY(NOGRAV),
        KEY(NONNC), KEY(NUMRES, "1=1"), KEY(ENDSCALE, "1=NODIR 2=REVERS 3-4"),
        KEY(TRACERS, "1-4 ~5-12")}},
      {"Geometry", Treatment::simulated, "GRID",
       {KEY(SPECGRID, "1-3"), KEY(COORD), KEY(ZCORN), KEY(DX), KEY(DY), KEY(DZ), KEY(TOPS),
        KEY(DXV), KEY(DYV), KEY(DZV), KEY(DEPTHZ), KEY(GDFILE), KEY(GRIDUNIT), KEY(MAPAXES),
        KEY(MAPUNITS), KEY(MINPV), KEY(MINPORV), KEY(MINPVV), KEY(FAULTS),
        KEY(PINCH, "1 2=GAP,NOGAP 4=TOPBOT,ALL 5=TOP,ALL")}},
      {"Rock", Treatment::cell_array, "GRID",
       {KEY(ACTNUM), KEY(PORO), KEY(NTG), KEY(PERMX), KEY(PERMY), KEY(PERMZ), KEY(MULTNUM),
        KEY(FLUXNUM)}},
      {"Multipliers", Treatment::cell_array, "GRID EDIT",
       {KEY(MULTPV), {"MULTX", DEFINITION(MULT_XYZ)}, {"MULTY", DEFINITION(MULT_XYZ)},
        {"MULTZ", DEFINITION(MULT_XYZ)}, {"MULTX-", DEFINITION(MULT_XYZ)},
        {"MULTY-", DEFINITION(MULT_XYZ)}, {"MULTZ-", DEFINITION(MULT_XYZ)}}},
      {"Connections", Treatment::simulated, "GRID EDIT",
       {KEY(MULTFLT), KEY(MULTREGT, "1-4 5=ALL,NNC,NONNC 6=M,F,O"), KEY(MULTREGP),
        KEY(NNC, "1-7"), KEY(EDITNNC, "1-7")}},
      {"Edits", Treatment::cell_array, "EDIT", {KEY(PORV), KEY(TRANX), KEY(TRANY), KEY(TRANZ)}},
      {"Regions", Treatment::cell_array, "REGIONS",
       {KEY(SATNUM), KEY(PVTNUM), KEY(EQLNUM), KEY(FIPNUM), {"FIP*", DEFINITION(FIPNUM)}}},
      {"Regions for operations", Treatment::cell_array, "GRID REGIONS", {KEY(OPERNUM)}},
      {"Operations on arrays", Treatment::simulated, "GRID EDIT PROPS REGIONS SOLUTION",
       {KEY(BOX), KEY(ENDBOX), KEY(EQUALS, "1=array 2-8"), KEY(ADD, "1=array 2-8"),
        KEY(MULTIPLY, "1=array 2-8"), KEY(MINVALUE, "1=array 2-8"), KEY(MAXVALUE, "1=array 2-8"),
        KEY(COPY, "1-2=array 3-8"), KEY(OPERATE, "1=array 2-8 9=array 10-11"),
        KEY(EQUALREG, "1=array 2-4"), KEY(ADDREG, "1=array 2-4"), KEY(MULTIREG, "1=array 2-4"),
        KEY(COPYREG, "1-2=array 3-4"), KEY(OPERATER, "1=array 2-3 4=array 5-7")}}};
}

std::vector<Topic> fluid_topics() {
  return {
      {"Fluids and saturation functions", Treatment::simulated, "PROPS",
       {KEY(PVTW), KEY(PVCDO), KEY(PVDO), KEY(DENSITY), KEY(GRAVITY), KEY(ROCK),
        KEY(ROCKOPTS, "1=PRESSURE 2=NOSTORE 3=PVTNUM"), KEY(SWOF), KEY(SWFN), KEY(SOF2), KEY(SOF3),
        KEY(TOLCRIT), KEY(SCALECRS)}},
      {"Gas that is declared but absent", Treatment::simulated, "PROPS",
       {KEY(PVDG), KEY(PVTG), KEY(SGOF), KEY(SGFN)}},
      {"End points of absent gas", Treatment::cell_array, "PROPS", {KEY(SGU), KEY(SGCR), KEY(SOGCR)}},
      {"End-point scaling", Treatment::cell_array, "PROPS",
       {KEY(SWATINIT), {"SWL", DEFINITION(SWATINIT)}, {"SWCR", DEFINITION(SWATINIT)},
        {"SWU", DEFINITION(SWATINIT)}, {"SOWCR", DEFINITION(SWATINIT)},
        {"KRW", DEFINITION(SWATINIT)}, {"KRO", DEFINITION(SWATINIT)},
        {"KRWR", DEFINITION(SWATINIT)}, {"KRORW", DEFINITION(SWATINIT)},
        {"PCW", DEFINITION(PRESSURE)}}},
      {"Equilibrium", Treatment::simulated, "SOLUTION", {KEY(EQUIL, "1-6 ~7-8 9")}},
      {"Restart", Treatment::simulated, "SOLUTION", {KEY(RESTART, "1-2")}},
      {"Explicit initial state", Treatment::cell_array, "SOLUTION",
       {KEY(PRESSURE), KEY(SWAT), KEY(SGAS)}},
      {"Aquifers", Treatment::simulated, "GRID PROPS SOLUTION",
       {KEY(AQUFETP, "1-7"), KEY(AQUCT, "1-11"), KEY(AQUTAB), KEY(AQUANCON, "1-10 11=NO")}},
      {"Water tracers", Treatment::simulated, "PROPS SOLUTION",
       {KEY(TRACER, "1 2=WAT ~3"), {"TBLKF*", DEFINITION(SWAT)}, {"TVDPF*", DEFINITION(TVDP)}}}};
}

std::vector<Topic> schedule_topics() {
  return {
      {"Wells", Treatment::simulated, "SCHEDULE",
       {KEY(WELSPECS, "1-6 ~7 8=STD,NO 9=SHUT,STOP 10=YES,NO 12=SEG ~13"),
        KEY(COMPDAT, "1-5 6=OPEN,SHUT 7-11 ~12 13-14"), KEY(COMPLUMP), KEY(COMPORD), KEY(WLIST),
        KEY(WCONPROD, "1 2=OPEN,SHUT,STOP 3=ORAT,WRAT,LRAT,RESV,BHP,GRUP 4-9 ~11-12"),
        KEY(WCONINJE, "1 2=WATER,WAT 3=OPEN,SHUT,STOP 4=RATE,RESV,BHP,GRUP 5-7 ~9"),
        KEY(WCONHIST, "1 2=OPEN,SHUT,STOP 3=ORAT,WRAT,LRAT,RESV,BHP 4-6 ~7-9 10"),
        KEY(WCONINJH, "1 2=WATER,WAT 3=OPEN,SHUT,STOP 4-5 ~6-7 12=RATE,BHP"),
        KEY(WHISTCTL, "1=NONE,ORAT,WRAT,LRAT,RESV,BHP 2=NO"),
        KEY(WELOPEN, "1 2=OPEN,SHUT,STOP 3-7"), KEY(WELTARG, "1 2=ORAT,WRAT,LRAT,RESV,BHP,GRAT 3"),
        KEY(WTMULT, "1 2=ORAT,WRAT,LRAT,RESV,BHP 3"), KEY(WEFAC, "1-2 ~3"), KEY(WPIMULT),
        KEY(WECON, "1-2 4 ~5 7=NONE,CON,+CON,WELL 8=NO 10=RATE ~13 14"),
        KEY(WCUTBACK, "1 ~3-4 ~6-7 8"), KEY(WTRACER, "1-3")}},
      {"Groups", Treatment::simulated, "SCHEDULE",
       {KEY(GRUPTREE), KEY(GEFAC, "1-2 ~3"), KEY(WGRUPCON, "1-3 4=OIL,WAT,LIQ,RAT"),
        KEY(GCONPROD, "1 2=NONE,FLD,ORAT,WRAT,LRAT,RESV 3-6 7=NONE,RATE 8=YES 14"),
        KEY(GCONINJE, "1 2=WATER,WAT 3=NONE,FLD,RATE,RESV,REIN,VREP 4-7 8=YES")}},
      {"Time", Treatment::simulated, "SCHEDULE", {KEY(DATES), KEY(TSTEP), KEY(SKIPREST)}},
      {"Restart output", Treatment::simulated, "SOLUTION SCHEDULE",
       {KEY(RPTRST), KEY(RPTSOL), KEY(RPTSCHED)}}};
}

std::vector<Topic> ignored_topics() {
  return {
      {"sizes that are found from the data", Treatment::ignored, "",
       {KEY(WELLDIMS), KEY(FAULTDIM), KEY(VFPPDIMS), KEY(VFPIDIMS), KEY(PIMTDIMS), KEY(WSEGDIMS),
        KEY(SMRYDIMS), KEY(UDQDIMS), KEY(UDADIMS), KEY(ACTDIMS), KEY(LGR), KEY(MEMORY)}},
      {"another simulator's numerical settings", Treatment::ignored, "",
       {KEY(TUNING), KEY(TUNINGDP), KEY(NEXTSTEP), KEY(NSTACK), KEY(NUPCOL), KEY(OPTIONS), KEY(CPR),
        KEY(ZIPPY2), KEY(IMPES), KEY(IMPLICIT), KEY(PARALLEL), KEY(NEWTRAN), KEY(OLDTRAN),
        KEY(TRACITVD), KEY(BLACKOIL), KEY(NOSIM), KEY(EQLOPTS, "1-4=THPRES,IRREVERS")}},
      {"printing and file formats", Treatment::ignored, "",
       {KEY(TITLE), KEY(ECHO), KEY(NOECHO), KEY(MESSAGES), KEY(NOWARN), KEY(WARN), KEY(EXTRAPMS),
        {"DEBUG", DEFINITION(DEBUG_)}, KEY(INIT), KEY(GRIDFILE), KEY(NOGGF), KEY(UNIFIN),
        KEY(UNIFOUT), KEY(MULTOUT), KEY(FMTIN), KEY(FMTOUT), KEY(NOINSPEC), KEY(NORSSPEC),
        KEY(MONITOR), KEY(NOMONITO), KEY(MSGFILE), KEY(SAVE), KEY(FILLEPS), KEY(RPTRUNSP),
        KEY(RPTGRID), KEY(RPTINIT), KEY(RPTPROPS), KEY(RPTREGS), KEY(RPTSMRY), KEY(RPTONLY),
        KEY(RPTONLYO), KEY(RUNSUM), KEY(SEPARATE), KEY(EXCEL), KEY(NARROW), KEY(SUMTHIN),
        KEY(WRFT), KEY(WRFTPLT), KEY(WPAVE), KEY(GDORIENT), KEY(COORDSYS, "1-2 ~3")}},
      {"data that only refused features use", Treatment::ignored, "",
       {KEY(RSVD), KEY(RVVD), KEY(PBVD), KEY(PDVD), KEY(DRSDT), KEY(DRVDT), KEY(VAPPARS),
        KEY(RTEMP), KEY(STCOND), KEY(VFPPROD), KEY(VFPINJ), KEY(IMBNUM), KEY(EHYSTR),
        KEY(STONE1), KEY(STONE2), KEY(NETBALAN)}}};
}
// clang-format on

#undef KEY
#undef DEFINITION

bool matches(std::string_view pattern, std::string_view name) {
  if (!pattern.ends_with('*')) return pattern == name;
  pattern.remove_suffix(1);
  return name.size() > pattern.size() && name.starts_with(pattern);
}

ItemRule rule_of(std::string_view clause) {
  using Use = ItemRule::Use;
  if (clause.starts_with('~')) return {Use::ignored, {}};
  const std::vector<std::string> sides = split(clause, '=');
  if (sides.size() == 1) return {Use::used, {}};
  return {sides[1] == "array" ? Use::array_name : Use::listed, split(sides[1], ',')};
}

}  // namespace

const std::vector<Topic>& allow_list() {
  static const std::vector<Topic> topics = [] {
    std::vector<Topic> all;
    for (const auto make : {grid_topics, fluid_topics, schedule_topics, ignored_topics}) {
      std::ranges::move(make(), std::back_inserter(all));
    }
    return all;
  }();
  return topics;
}

Allowance find_keyword(std::string_view name) {
  if (find_refused(name) != nullptr) return {};
  for (const Topic& topic : allow_list()) {
    for (const KeywordRule& rule : topic.keywords) {
      if (matches(rule.name, name)) return {&topic, &rule};
    }
  }
  return {};
}

std::vector<ItemRule> item_rules(const KeywordRule& rule, std::size_t count) {
  using Use = ItemRule::Use;
  std::vector<ItemRule> rules(count, {rule.items.empty() ? Use::used : Use::default_only, {}});
  for (const std::string& clause : split(rule.items, ' ')) {
    const auto range = split(split(clause.substr(clause[0] == '~' ? 1 : 0), '=')[0], '-');
    for (auto item = std::stoul(range.front()); item <= std::stoul(range.back()); ++item) {
      rules.at(item - 1) = rule_of(clause);
    }
  }
  return rules;
}

const std::vector<RefusedFeature>& refused_features() {
  static const std::vector<RefusedFeature> features{
      {"dissolved gas or vaporised oil", "DISGAS VAPOIL PVTO PVCO RS RV RSCONST RSCONSTT CO2STORE"},
      {"polymer, foam, solvent or surfactant", "POLYMER FOAM SOLVENT SURFACT MISCIBLE WPOLYMER"},
      {"heat", "THERMAL TEMP WTEMP"},
      {"salt or API tracking", "BRINE LOWSALT API"},
      {"compositional flow", "COMPS"},
      {"hysteresis or directional saturation functions", "SATOPTS"},
      {"end-point scaling by depth or J-function", "ENPTVD ENKRVD JFUNC"},
      {"compaction tables", "ROCKCOMP ROCKTAB"},
      {"threshold pressure", "THPRES THPRESFT"},
      {"numerical aquifers", "AQUNUM AQUCON"},
      {"local grid refinement", "CARFIN RADFIN REFINE WELSPECL COMPDATL"},
      {"multi-segment wells", "WELSEGS COMPSEGS WSEGVALV WSEGSICD WSEGAICD"},
      {"networks or gas lift", "NETWORK GRUPNET BRANPROP NODEPROP LIFTOPT WLIFTOPT"},
      {"actions, scripts or user-defined quantities", "ACTIONX UDQ PYACTION PYINPUT"},
      {"well testing or guide-rate formulas", "WTEST GUIDERAT"},
      {"volumes by phase zone or separator", "FIPOWG FIPSEP"},
      {"radial grids", "RADIAL SPIDER", true},
      {"dual porosity", "DUALPORO DUALPERM", true},
      {"laboratory units", "LAB PVT-M", true}};
  return features;
}

const RefusedFeature* find_refused(std::string_view keyword) {
  for (const RefusedFeature& feature : refused_features()) {
    if (has_word(feature.keywords, keyword)) return &feature;
  }
  return nullptr;
}

}  // namespace porograph::deck
