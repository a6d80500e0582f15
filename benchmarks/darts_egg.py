"""Runs the Egg model in open-DARTS 2.0.0 on one thread and prints the field's total oil in sm3.

Usage: python darts_egg.py FOLDER, where the folder holds Egg_Model_ECL.DATA and its includes.
"""

import os
import re
import sys
from pathlib import Path
from types import SimpleNamespace

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import darts.engines  # Before NumPy, so that the wheel's own newer libstdc++ is the one loaded.
import numpy as np
from darts.linear_solvers import CPRSolverSpec, GMRESSolverSpec
from darts.models.darts_model import DartsModel
from darts.nonlinear_solvers import ChopSpec, NewtonSolver
from darts.physics.base.physics import PhysicsBase
from darts.physics.dead_oil import DeadOilProperties
from darts.physics.properties.basic import ConstFunc
from darts.physics.properties.density import DensityBasic
from darts.reservoirs.struct_reservoir import StructReservoir

PHASES = ["water", "oil"]
STEPS = [0.01, 0.1, 0.89, 3.0, 8.0, 18.0] + [30.0] * 119  # Days.


def numbers(deck: str, keyword: str) -> np.ndarray:
    record = deck.split(f"\n{keyword}", 1)[1].split("/", 1)[0]
    return np.array(record.replace(",", " ").split(), dtype=float)


def fluid(deck: str) -> DeadOilProperties:
    """Molar masses are the surface densities, so one kmol is one sm3."""
    oil, water, _ = numbers(deck, "DENSITY")
    sw, krw, kro, _ = numbers(deck, "SWOF").reshape(-1, 4).T
    result = DeadOilProperties(PHASES, PHASES, np.array([water, oil]), rock_comp=0, temperature=1)
    for phase, density, keyword in (("water", water, "PVTW"), ("oil", oil, "PVCDO")):
        pressure, volume_factor, compressibility, viscosity, _ = numbers(deck, keyword)
        result.density_ev[phase] = DensityBasic(density / volume_factor, compressibility, pressure)
        result.viscosity_ev[phase] = ConstFunc(viscosity)
    result.rel_perm_ev = {
        "water": SimpleNamespace(evaluate=lambda s: np.interp(s, sw, krw)),
        "oil": SimpleNamespace(evaluate=lambda s: np.interp(1 - s, sw, kro)),
    }
    return result


class Egg(DartsModel):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        files = ("Egg_Model_ECL.DATA", "ACTIVE.INC", "mDARCY.INC")
        self.deck = "\n".join((folder / name).read_text() for name in files)
        perm, active = numbers(self.deck, "PERMX"), numbers(self.deck, "ACTNUM")
        grid = {"nx": 60, "ny": 60, "nz": 7, "dx": 8, "dy": 8, "dz": 4, "actnum": active}
        rock = {"permx": perm, "permy": perm, "permz": 0.1 * perm, "poro": 0.2}
        depth = np.repeat(4002.0 + 4 * np.arange(7), 60 * 60)
        self.reservoir = StructReservoir(self.timer, depth=depth, **grid, **rock)
        # Operators are tabulated every 100 bar and on the rows of SWOF.
        self.physics = PhysicsBase(PHASES, PHASES, self.timer, [100, 0.05], [50, 1e-9])
        self.physics.add_property_region(fluid(self.deck))

    def set_wells(self) -> None:
        for name, i, j in re.findall(r"'(\w+)' +'1' +(\d+) +(\d+)", self.deck):
            self.reservoir.add_well(name, well_diameter=1)  # Storage only: it damps Newton's steps.
            for k in range(1, 8):
                self.reservoir.add_perforation(name, (int(i), int(j), k), well_diameter=0.2)

    def set_well_controls(self) -> None:
        control, kind = self.physics.set_well_controls, darts.engines.well_control_iface
        for well in self.reservoir.wells:
            if well.name.startswith("INJECT"):
                control(well.control, kind.MOLAR_RATE, True, 79.5, "water", [1 - 1e-8])
                control(well.constraint, kind.BHP, True, 420, "water", [1 - 1e-8])
            else:
                control(well.control, kind.BHP, False, 395)

    def set_initial_conditions(self) -> None:
        """A column of oil at connate water, with 400 bar at 4000 m."""
        mesh = self.reservoir.mesh
        depth = np.asarray(mesh.depth)[: mesh.n_res_blocks]
        state = {"pressure": 400 + 900 * 9.80665e-5 * (depth - 4000), "water": 0.1}
        self.physics.set_initial_conditions_from_array(mesh, state)

    def set_solver(self) -> None:
        self.nonlinear_solver = NewtonSolver(tolerance=5e-2, chop=ChopSpec("local", 0.2))
        cpr = CPRSolverSpec(
            amg_coarsen_type=10,  # HMIS.
            amg_interp_type=6,  # Extended+i.
            amg_agg_num_levels=1,
            amg_pmax_elmts=4,
            amg_strong_threshold=0.25,
            amg_relax_order=0,
            reuse_amg_hierarchy=True,
            adaptive_amg_rebuild=True,
            adaptive_iter_threshold=8,
            adaptive_consecutive_bad=1,
        )
        self.linear_solver.spec = GMRESSolverSpec(tolerance=3e-2, max_iterations=15, prec=cpr)


def total_oil(model: Egg) -> float:
    """Steps by hand, because DartsModel.run needs an output folder."""
    model.init()
    for start, days in zip(np.cumsum([0, *STEPS[:-1]]), STEPS, strict=True):
        if not model.run_timestep(days, start):
            raise SystemExit(f"open-DARTS does not converge on day {start}")
    # Production is negative. At the producers' pressure, 1 m3 is 1 sm3 to within 0.01%.
    series = model.physics.engine.time_data
    rates = [series[f"PROD{number} : oil rate (m3/day)"] for number in range(1, 5)]
    return -float(np.sum(rates, axis=0) @ STEPS)


if __name__ == "__main__":
    print(f"{total_oil(Egg(Path(sys.argv[1]))):.0f}")
