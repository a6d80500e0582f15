"""What Python adds: a forecast beside the same from C++, and the certificate of a small graph.

python benchmarks/python_call.py CASE.DATA build/release/benchmarks/bench_forecast
"""

import argparse
import statistics
import subprocess
import time
import timeit

import porograph as pg


def forecast(deck, peer, repeats):
    def from_python():
        start = time.process_time()
        pg.run(deck, threads=1).summary["FOPT"]
        return time.process_time() - start

    from_python()
    pairs = [(from_python(), float(subprocess.check_output([peer, deck]))) for _ in range(repeats)]
    python, native = map(statistics.median, zip(*pairs, strict=True))
    print(f"forecast: Python {python:.3f} s, C++ {native:.3f} s, ratio {python / native:.3f}")


def certificate():
    sample = pg.Dataset(pg.generate(cells=200, steps=1))[0]
    arrays = sample.system.edges, sample.system.conductance, sample.system.source
    system, pressure, flux = sample.system, 1.1 * sample.pressure, 0.9 * sample.flux
    for name, call in {
        "certify(pressure)": lambda: system.certify(pressure),
        "certify(pressure, flux)": lambda: system.certify(pressure, flux),
        "the same with a new system": lambda: pg.PressureSystem(*arrays, system.fixed).certify(
            pressure, flux
        ),
    }.items():
        seconds = (
            statistics.median(timeit.repeat(call, timer=time.process_time, number=200, repeat=25))
            / 200
        )
        print(f"{name}: {1e6 * seconds:.1f} us on 200 cells and {len(flux)} edges")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("deck")
    parser.add_argument("peer")
    parser.add_argument("--repeats", type=int, default=9)
    arguments = parser.parse_args()
    forecast(arguments.deck, arguments.peer, arguments.repeats)
    certificate()
