"""The benchmark decks: public ones, unpacked from the data folder, and generated ones."""

from __future__ import annotations

import lzma
import shutil
import tarfile
from functools import cached_property
from pathlib import Path

import numpy as np


class Decks:
    def __init__(self, data: Path, scratch: Path) -> None:
        self.data = data
        self.scratch = scratch
        self.egg = data / "egg/Egg_Model_ECL.DATA"
        self.small = {
            "SPE10 layer 1": data / "spe10/layer1/SPE10_LAYER1.DATA",
            "SPE10 layers 84-85": data / "spe10/layers84_85/SPE10_LAYERS84_85.DATA",
            "single_fault": data / "decks/single_fault/SIMPLE_2PH_W_FAULT_LGR.DATA",
        }

    def realization(self, number: int) -> Path:
        folder = self.scratch / f"egg{number}"
        folder.mkdir(exist_ok=True)
        for name in (self.egg.name, "ACTIVE.INC", "SCHEDULE_NEW.INC"):
            shutil.copyfile(self.egg.parent / name, folder / name)
        with tarfile.open(self.egg.parent / "realizations.tar.xz") as archive:
            member = next(m for m in archive if Path(m.name).name == f"PERM{number}_ECL.INC")
            (folder / "mDARCY.INC").write_bytes(archive.extractfile(member).read())
        return folder / self.egg.name

    @cached_property
    def norne(self) -> Path:
        shutil.unpack_archive(self.data / "norne/norne.tar.xz", self.scratch / "norne")
        return next((self.scratch / "norne").rglob("NORNE_ATW2013.DATA"))

    @cached_property
    def drogon(self) -> Path:
        shutil.unpack_archive(self.data / "drogon/drogon.tar.xz", self.scratch / "drogon")
        return next((self.scratch / "drogon").rglob("DROGON-0.DATA"))

    @cached_property
    def spe10(self) -> Path:
        packed = self.data / "spe10/SPE10MODEL2_PERM.INC.xz"
        (self.scratch / packed.stem).write_bytes(lzma.decompress(packed.read_bytes()))
        name = "SPE10_UNIFORM_POROSITY.DATA"
        return shutil.copyfile(packed.parent / name, self.scratch / name)

    def pattern_flood(self, patterns: tuple[int, int]) -> Path:
        """Well pairs on lognormal rock, each in its own 50 by 50 by 20 cells."""
        nx, ny, nz = 50 * patterns[0], 50 * patterns[1], 20
        cells = nx * ny * nz
        rock = 100 * np.exp(np.random.default_rng(1).normal(size=cells // 10))
        corners = [(i, j) for i in range(0, nx, 50) for j in range(0, ny, 50)]
        wells = [(f"I{n}", i + 12, j + 12, "WATER") for n, (i, j) in enumerate(corners)]
        wells += [(f"P{n}", i + 37, j + 37, "OIL") for n, (i, j) in enumerate(corners)]
        lines = [
            f"RUNSPEC\nDIMENS\n{nx} {ny} {nz} /\nOIL\nWATER\nMETRIC\nUNIFOUT",
            f"WELLDIMS\n{len(wells)} {nz} 1 {len(wells)} /\nGRID",
            f"DX\n{cells}*10 /\nDY\n{cells}*10 /\nDZ\n{cells}*2 /\nTOPS\n{nx * ny}*2000 /",
            f"PORO\n{cells}*0.2 /\nPERMX",
            *(f"10*{value:.3g}" for value in rock),
            "/\nCOPY\nPERMX PERMY /\nPERMX PERMZ /\n/\nMULTIPLY\nPERMZ 0.1 /\n/",
            "PROPS\nDENSITY\n850 1000 1 /\nPVTW\n200 1 4e-5 1 0 /\nPVCDO\n200 1.1 1e-4 4 0 /",
            "ROCK\n200 4e-5 /\nSWOF\n0.2 0 1 0\n0.4 0.1 0.45 0\n0.6 0.45 0.1 0\n0.8 1 0 0 /",
            "SOLUTION\nEQUIL\n2000 200 3000 /\nSCHEDULE\nWELSPECS",
            *(f"{name} G {i} {j} 1* {phase} /" for name, i, j, phase in wells),
            f"/\nCOMPDAT\n'*' 2* 1 {nz} OPEN 2* 0.2 /\n/",
            "WCONINJE\n'I*' WATER OPEN RATE 1000 1* 600 /\n/",
            "WCONPROD\n'P*' OPEN BHP 5* 180 /\n/\nTSTEP\n3*10 /\n",
        ]
        path = self.scratch / f"FLOOD{cells}.DATA"
        path.write_text("\n".join(lines))
        return path
