"""Small random oil-water decks over everything that `porograph run` simulates.

    python tests/python/random_decks.py FOLDER [FIRST [COUNT]]

compares decks with OPM Flow and prints those that disagree. Flow's results are kept in FOLDER.
"""

import random
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
from flow_peer import LIMITS, PROGRAM, agrees, arrays, disagreement, run_flow, short_steps, vectors

PERIODS, PERIOD_DAYS = 6, 30
FLOW_DAYS = 0.25
# The size in METRIC units of FIELD's length, pressure, volume and density.
FIELD = {"length": 0.3048, "pressure": 0.0689475729, "volume": 0.158987295, "density": 16.0184634}


def line(*items):
    return " ".join(f"{item:.7g}" if isinstance(item, float) else str(item) for item in items)


def record(*items):
    return line(*items) + " /\n"


def listing(keyword, records):
    return f"{keyword}\n{''.join(records)}/\n" if records else ""


def array(keyword, values):
    values = np.ravel(values).tolist()
    rows = (line(*values[at : at + 8]) for at in range(0, len(values), 8))
    return f"{keyword}\n" + "\n".join(rows) + " /\n"


class RandomDeck:
    """Values are drawn in METRIC units. `features` names what the deck turned out to hold."""

    def __init__(self, seed, without=()):
        self.seed, self.without, self.features = seed, set(without), []
        self.use("case")
        self.size = (self.draw.randint(4, 7), self.draw.randint(3, 5), self.draw.randint(1, 4))
        self.cells = int(np.prod(self.size))
        self.unit = FIELD if self.has("field units", 0.3) else dict.fromkeys(FIELD, 1.0)
        self.tables = 2 if self.has("saturation regions", 0.4) else 1
        self.fluids = 2 if self.has("pvt regions", 0.25) else 1
        self.gas = self.has("declared gas", 0.1)
        self.tracer = self.has("tracer", 0.25)
        self.scaled = self.has("end points", 0.3)
        self.capillary = self.has("capillarity", 0.5)
        self.aquifer = self.has("aquifer", 0.3)
        sections = [self.grid(), self.props(), self.regions(), self.solution(), self.summary()]
        self.text = self.runspec() + "".join(sections) + self.schedule()

    def use(self, topic):
        """Each topic has its own stream, so leaving a feature out changes nothing else."""
        self.draw = random.Random(f"{self.seed} {topic}")

    def has(self, feature, chance):
        self.use(feature)
        chosen = self.draw.random() < chance and feature not in self.without
        if chosen and feature not in self.features:
            self.features.append(feature)
        return chosen

    def field(self, low, high):
        return np.array([self.draw.uniform(low, high) for _ in range(self.cells)])

    def pressure(self, bar):
        return bar / self.unit["pressure"]

    def length(self, metres):
        return metres / self.unit["length"]

    def rate(self, low, high):
        """A share of a pore volume over the run."""
        pores = self.cells * 50 * 50 * 5 * 0.2
        return self.draw.uniform(low, high) * pores / (PERIODS * PERIOD_DAYS) / self.unit["volume"]

    def runspec(self):
        text = "RUNSPEC\nDIMENS\n" + record(*self.size) + "OIL\nWATER\n" + "GAS\n" * self.gas
        text += "FIELD\n" if self.unit is FIELD else "METRIC\n"
        text += "TABDIMS\n" + record(self.tables, self.fluids, 40, 40, 2)
        text += "EQLDIMS\n" + record(self.fluids) + "WELLDIMS\n 10 20 5 10 /\n"
        text += "AQUDIMS\n 2* 1 36 2 200 /\n" * self.aquifer + "ENDSCALE\n/\n" * self.scaled
        text += "TRACERS\n 0 1 /\n" * self.tracer
        return text + "START\n 1 JAN 2020 /\nUNIFOUT\n"

    def corner_points(self):
        nx, ny, nz = self.size
        dip, lean = self.draw.uniform(0, 0.06), self.draw.uniform(-0.2, 0.2)
        pillars = [
            (50.0 * i, 50.0 * j, 1950.0, 50.0 * i + 150 * lean, 50.0 * j, 2100.0)
            for j in range(ny + 1)
            for i in range(nx + 1)
        ]
        thickness = [self.draw.uniform(3, 7) for _ in range(nx + 1) for _ in range(ny + 1)]
        k, j, i = np.indices((2 * nz, 2 * ny, 2 * nx))
        x, y, layer = (i + 1) // 2, (j + 1) // 2, (k + 1) // 2
        depth = 2000 + dip * 50 * x + layer * np.reshape(thickness, (ny + 1, nx + 1))[y, x]
        throws = [self.draw.uniform(-4, 4) for _ in range(ny + 1)]
        if self.has("fault throw", 0.7):
            depth += (i // 2 >= nx // 2) * np.array(throws)[y]
        return array("COORD", self.length(np.array(pillars))) + array("ZCORN", self.length(depth))

    def grid(self):
        nx, ny, nz = self.size
        text = "GRID\nINIT\n"
        if self.has("corner points", 0.5):
            text += self.corner_points()
        else:
            for name, size in (("DX", 50.0), ("DY", 50.0), ("DZ", 5.0)):
                text += f"{name}\n {self.cells}*{self.length(size):.7g} /\n"
            text += f"TOPS\n {nx * ny}*{self.length(2000.0):.9g} /\n"
        self.use("rock")
        porosity, permeability = self.field(0.12, 0.28), 10 ** self.field(1.7, 2.9)
        if self.has("pinch-outs", 0.25) and nz > 2:
            porosity[[nx * ny + self.draw.randrange(nx * ny) for _ in range(3)]] = 1e-4
            text += "MINPV\n" + record(20 / self.unit["volume"]) + "PINCH\n"
            text += record(0.01, "GAP 1* TOPBOT", self.draw.choice(["TOP", "ALL"]))
        text += array("PORO", porosity) + array("PERMX", permeability)
        text += "COPY\n PERMX PERMY /\n PERMX PERMZ /\n/\nMULTIPLY\n PERMZ 0.1 /\n/\n"
        if self.has("net to gross", 0.3):
            text += array("NTG", self.field(0.6, 1.0))
        if self.has("inactive cells", 0.3):
            text += listing("EQUALS", [record("ACTNUM 0 2 2 2 2 1", self.draw.randint(1, nz))])
        if self.has("multipliers", 0.4):
            text += array(self.draw.choice(["MULTX", "MULTY", "MULTZ"]), self.field(0.1, 1.5))
        if self.has("fault multiplier", 0.3):
            text += listing("FAULTS", [record("F", nx // 2, nx // 2, 1, ny, 1, nz, "X")])
            text += listing("MULTFLT", [record("F", self.draw.uniform(0.05, 0.5))])
        if self.has("region multiplier", 0.2):
            text += array("MULTNUM", 1 + (np.arange(self.cells) // nx % ny > 0))
            text += listing("MULTREGT", [record(1, 2, self.draw.uniform(0.1, 0.6), "XYZ ALL M")])
        if self.has("explicit connection", 0.2):
            text += listing("NNC", [record(1, 1, 1, 3, 3, nz, self.draw.uniform(0.5, 5))])
        if self.has("edits", 0.25):
            edits = [record("TRANX", self.draw.uniform(0.3, 2), 1, 2, 1, ny, 1, nz)]
            edits.append(record("PORV", self.draw.uniform(1, 3), nx, nx, 1, ny, 1, nz))
            text += "EDIT\n" + listing("MULTIPLY", edits)
        return text

    def saturation_tables(self):
        family_two = self.has("swfn", 0.25) and not self.gas
        self.use("curves")
        water_tables, oil_tables, gas_tables = "", "", ""
        for _ in range(self.tables):
            least, residual = round(self.draw.uniform(0.1, 0.25), 3), self.draw.uniform(0.1, 0.25)
            x = np.linspace(0, 1, 9)
            saturation = np.append(np.round(least + x * (1 - least - residual), 3), 1.0)
            water = np.append(self.draw.uniform(0.3, 0.9) * x ** self.draw.uniform(1.5, 3), 1.0)
            oil = np.append(self.draw.uniform(0.7, 1) * (1 - x) ** self.draw.uniform(1.5, 3), 0.0)
            entry = self.pressure(self.draw.uniform(0.1, 1.0)) * self.capillary
            capillary = entry * ((1 - saturation) / (1 - least)) ** 3
            columns = [saturation, water, capillary]
            if not family_two:
                columns.insert(2, oil)
            water_tables += array("", np.transpose(columns))
            oil_tables += array("", np.transpose([1 - saturation, oil])[::-1])
            gas_tables += record(0, 0, float(oil[0]), 0, 1 - least, 1, 0, 0)
        if family_two:
            return f"SWFN{water_tables}SOF2{oil_tables}"
        return f"SWOF{water_tables}" + f"SGOF\n{gas_tables}" * self.gas

    def props(self):
        tabulated = self.has("pvdo", 0.4)
        self.use("fluids")
        draw, datum, per_bar = self.draw.uniform, self.pressure(200.0), self.unit["pressure"]
        keywords = {"PVTW": "", "PVDO" if tabulated else "PVCDO": "", "ROCK": "", "DENSITY": ""}
        rock = []
        for _ in range(self.fluids):
            factor, squeeze, viscosity = draw(1.0, 1.3), 10 ** draw(-4.7, -3.7), 10 ** draw(0, 1.2)
            keywords["PVTW"] += record(datum, draw(1, 1.04), 4e-5 * per_bar, draw(0.3, 1), 0)
            if tabulated:
                bar = np.array([1.0, 150, 250, 600])
                change = squeeze * (bar - 200)
                rows = [self.pressure(bar), factor * np.exp(-change), viscosity * (1 + 3 * change)]
                keywords["PVDO"] += array("", np.transpose(rows))
            else:
                keywords["PVCDO"] += record(datum, factor, squeeze * per_bar, viscosity, 0)
            # Flow 2022.10 gives every region the first record of ROCK.
            rock.append(record(datum, draw(0, 8e-5) * per_bar))
            keywords["ROCK"] += rock[0]
            densities = np.array([draw(750, 920), draw(1000, 1080), 1]) / self.unit["density"]
            keywords["DENSITY"] += record(*densities.tolist())
        text = "PROPS\n" + "".join(f"{name}\n{data}" for name, data in keywords.items())
        text += self.saturation_tables()
        gas = record(self.pressure(1.0), 1, 0.01, self.pressure(600.0), 0.003, 0.03)
        text += ("PVDG\n" + gas * self.fluids) * self.gas
        text += "TRACER\n T WAT /\n/\n" * self.tracer
        return text + (self.end_points() if self.scaled else "")

    def end_points(self):
        self.use("end point values")
        least = self.field(0.08, 0.25)
        text = array("SWL", least) + array("SWCR", least + self.field(0, 0.08))
        text += array("SOWCR", self.field(0.1, 0.3))
        if self.has("three points", 0.5):
            text += "SCALECRS\n YES /\n"
        if self.has("vertical scaling", 0.4):
            text += array("KRW", self.field(0.6, 1)) + array("KRO", self.field(0.6, 1))
        if self.capillary and self.has("swatinit", 0.5) and not self.explicit():
            text += array("SWATINIT", least + self.field(0.02, 0.3))
        return text

    def explicit(self):
        return self.has("explicit state", 0.15)

    def regions(self):
        nx = self.size[0]
        side = 1 + (np.arange(self.cells) % nx >= nx // 2)
        self.use("regions")
        tables = [self.draw.randint(1, self.tables) for _ in range(self.cells)]
        text = "REGIONS\n" + array("SATNUM", tables) + array("FIPNUM", side)
        return text + (array("PVTNUM", side) + array("EQLNUM", side)) * (self.fluids > 1)

    def solution(self):
        _, ny, nz = self.size
        text = "SOLUTION\nRPTRST\n BASIC=2 /\n"
        if self.explicit():
            text += array("PRESSURE", self.pressure(self.field(198, 202)))
            text += array("SWAT", self.field(0.27, 0.5)) + f"SGAS\n {self.cells}*0 /\n" * self.gas
        else:
            text += "EQUIL\n"
            self.use("contacts")
            for _ in range(self.fluids):
                contact = self.length(2000 + 5 * nz * self.draw.uniform(0.8, 3) + 8)
                datum = self.length(self.draw.choice([2000.0, 2000.0, 2080.0]))
                slices = self.draw.choice([0, 0, -3])
                text += record(datum, self.pressure(200.0), contact, 0, 0, 0, "2*", slices)
        if self.aquifer:
            carter_tracy = self.has("carter-tracy", 0.5)
            start = self.draw.choice(["1*", self.pressure(self.draw.uniform(198, 206))])
            head = (1, self.length(2010.0), start)
            squeeze = 1e-4 * self.unit["pressure"]
            if carter_tracy:
                shape = (self.length(300.0), self.length(15.0), self.draw.uniform(20, 120))
                aquifer = record(*head, self.draw.uniform(20, 200), 0.2, squeeze, *shape, 1, 1)
                text += listing("AQUCT", [aquifer])
            else:
                volume = 10 ** self.draw.uniform(6, 8) / self.unit["volume"]
                index = self.draw.uniform(2, 30) * self.unit["pressure"] / self.unit["volume"]
                text += listing("AQUFETP", [record(*head, volume, squeeze, index, 1)])
            text += listing("AQUANCON", [record(1, 1, 1, 1, ny, 1, nz, "I-")])
        return text + f"TBLKFT\n {self.cells}*0 /\n" * self.tracer

    def summary(self):
        text = "SUMMARY\nFOPT\nFWPT\nFWIT\nFPR\nFOIP\nFWIP\n"
        text += "".join(f"{key}\n/\n" for key in ("WOPT", "WWPT", "WWIT", "WBHP", "RPR", "ROIP"))
        return text + "AAQT\n 1 /\n" * self.aquifer + "WTPTT\n/\n" * self.tracer

    def wells(self):
        nx, ny, nz = self.size
        self.use("wells")
        places = {"I1": (1, 1), "P1": (nx, ny), "P2": (nx, 1), "I2": (1, ny)}
        self.names = list(places)[: self.draw.randint(2, 4)]
        if self.has("depletion", 0.08):
            self.names = [name for name in self.names if name[0] == "P"]
        heads, completions = [], []
        for name in self.names:
            crossflow = "NO" if self.has(f"no crossflow {name}", 0.15) else "YES"
            depth = self.draw.choice(["1*", self.length(1995.0)])
            phase = "OIL" if name[0] == "P" else "WATER"
            heads.append(record(name, "G" + name[0], *places[name], depth, phase, "3*", crossflow))
            layers = (1, self.draw.choice([nz, self.draw.randint(1, nz)]))
            bore = (self.length(0.2), "1*", self.draw.uniform(-1, 3))
            completions.append(record(name, "2*", *layers, "OPEN 2*", *bore))
        return listing("WELSPECS", heads) + listing("COMPDAT", completions)

    def produce(self, name):
        mode = self.draw.choice(["BHP", "ORAT", "LRAT", "RESV"])
        rates = [
            self.rate(0.05, 0.25) if mode == kind else "1*" for kind in ("ORAT", "LRAT", "RESV")
        ]
        least = self.pressure(self.least)
        rates.insert(1, "2*")
        return listing("WCONPROD", [record(name, "OPEN", mode, *rates, least)])

    def inject(self, name):
        mode = self.draw.choice(["RATE", "RATE", "RESV", "BHP"])
        rates = [self.rate(0.1, 0.35) if mode == kind else "1*" for kind in ("RATE", "RESV")]
        most = self.pressure(self.most)
        text = listing("WCONINJE", [record(name, "WATER OPEN", mode, *rates, most)])
        return text + listing("WTRACER", [record(name, "T", 1.0)]) * self.tracer

    def history(self):
        text, produced = "", 0.0
        for name in self.producers:
            oil, water = self.rate(0.02, 0.06), self.rate(0, 0.02)
            produced += oil + water
            mode = self.draw.choice(["ORAT", "LRAT", "RESV"])
            text += listing("WCONHIST", [record(name, "OPEN", mode, oil, water, 0)])
            text += listing("WELTARG", [record(name, "BHP", self.pressure(self.least))])
        for name in self.injectors:
            text += listing(
                "WCONINJH", [record(name, "WATER OPEN", 1.15 * produced / len(self.injectors))]
            )
            text += listing("WELTARG", [record(name, "BHP", self.pressure(self.most))])
        return text

    def groups(self):
        text = ""
        if self.has("group production", 0.2):
            mode = self.draw.choice(["ORAT", "LRAT"])
            target = self.rate(0.04, 0.12)
            targets = (target, "3*") if mode == "ORAT" else ("3*", target)
            text += listing(
                "GCONPROD", [record(self.draw.choice(["GP", "FIELD"]), mode, *targets, "RATE")]
            )
        if self.injectors and self.has("group injection", 0.25):
            mode = self.draw.choice(["RATE", "VREP", "VREP"])
            targets = (
                (self.rate(0.05, 0.2),) if mode == "RATE" else ("3*", self.draw.uniform(0.9, 1))
            )
            text += listing("GCONINJE", [record("FIELD WATER", mode, *targets)])
        if self.has("guide rates", 0.4) and text:
            self.guided, kinds = True, {"P": "OIL", "I": "RAT"}
            guides = [record(w, "YES", self.draw.uniform(1, 3), kinds[w[0]]) for w in self.names]
            text += listing("WGRUPCON", guides)
        return text

    def event(self, period):
        text = ""
        if self.has(f"new controls {period}", 0.2):
            name = self.draw.choice(self.names)
            text += self.inject(name) if name in self.injectors else self.produce(name)
        if self.has(f"welopen {period}", 0.15):
            status = self.draw.choice(["SHUT", "STOP", "OPEN"])
            text += listing("WELOPEN", [record(self.draw.choice(self.names), status)])
        if self.has(f"weltarg {period}", 0.1) and self.producers:
            self.least -= self.draw.uniform(2, 20)
            text += listing(
                "WELTARG", [record(w, "BHP", self.pressure(self.least)) for w in self.producers]
            )
        if self.has(f"wefac {period}", 0.1):
            text += listing(
                "WEFAC", [record(self.draw.choice(self.names), self.draw.uniform(0.5, 1))]
            )
        if self.has(f"wpimult {period}", 0.1):
            text += listing(
                "WPIMULT", [record(self.draw.choice(self.names), self.draw.uniform(0.3, 2))]
            )
        if self.has(f"conversion {period}", 0.06) and "P2" in self.producers:
            self.producers.remove("P2")
            self.injectors.append("P2")
            text += self.inject("P2") + "WGRUPCON\n P2 YES 2 RAT /\n/\n" * self.guided
        return text

    def schedule(self):
        text = "SCHEDULE\n" + self.wells()
        self.producers = [name for name in self.names if name[0] == "P"]
        self.injectors = [name for name in self.names if name[0] == "I"]
        # Wells share their pressure limits, so that few of them come to run backwards.
        self.use("limits")
        self.guided = False
        self.least, self.most = self.draw.uniform(130, 185), self.draw.uniform(220, 270)
        history = 3 if self.has("history", 0.2) else 0
        for period in range(PERIODS):
            self.use(f"controls {period}")
            if period < history:
                text += self.history()
            elif period == history:
                text += "".join(map(self.produce, self.producers))
                text += "".join(map(self.inject, self.injectors)) + self.groups()
                if self.has("economic limits", 0.2):
                    cut, workover = self.draw.uniform(0.3, 0.8), self.draw.choice(["WELL", "CON"])
                    text += listing("WECON", [record("P1 2*", cut, "2*", workover)])
            else:
                text += self.event(period)
            text += f"TSTEP\n {PERIOD_DAYS} /\n"
        return text + "END\n"


def compare(deck, folder, program, days=FLOW_DAYS):
    """The disagreement with Flow at steps of `days`. Flow runs again only if the deck changed."""
    path = folder / "CASE.DATA"
    folder.mkdir(parents=True, exist_ok=True)
    stamp = folder / f"flow-{days}" / "deck"
    path.write_text(deck.text)
    if not stamp.exists() or stamp.read_text() != deck.text:
        run_flow(path, stamp.parent, *short_steps(days))
        stamp.write_text(deck.text)
    subprocess.run(
        [program, "run", path, "--threads", "1"], capture_output=True, check=True, timeout=60
    )
    return disagreement(vectors(folder / "CASE"), vectors(stamp.parent / "CASE"))


def flow_faults(folder):
    """Signs that a disagreement is Flow's."""
    for well in sorted(
        set(re.findall(r"Well (\w+) will be shut because", (folder / "CASE.PRT").read_text()))
    ):
        yield f"(Flow could not converge well {well})"
    if (least := np.min(arrays(folder / "CASE.UNRST", "SWAT"))) < -0.01:
        yield f"(Flow's water saturation falls to {least:.2f})"


def main(folder, first=0, count=200):
    results = []
    for seed in range(int(first), int(first) + int(count)):
        deck = RandomDeck(seed)
        try:
            gaps = compare(deck, Path(folder) / str(seed), PROGRAM)
        except subprocess.SubprocessError as error:
            print(
                seed,
                Path(error.cmd[0]).name,
                "failed:",
                (error.stderr or b"").decode()[-300:],
                flush=True,
            )
            continue
        results.append(gaps)
        if not agrees(gaps):
            shares = " ".join(f"{gap:.1%}" for gap in gaps.values())
            print(
                seed,
                shares,
                *flow_faults(Path(folder) / str(seed) / f"flow-{FLOW_DAYS}"),
                flush=True,
            )
    print(f"{sum(map(agrees, results))} of {count} agree")
    for name in LIMITS:
        gaps = [result[name] for result in results]
        print(
            f"{name}: median {np.median(gaps):.2%}, 95th percentile {np.percentile(gaps, 95):.2%}"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
