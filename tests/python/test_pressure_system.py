"""PressureSystem against SciPy's sparse solver."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import porograph as pg
import pytest
from scipy import sparse
from scipy.sparse.linalg import spsolve


class Problem:
    def __init__(self, nodes=60, seed=0):
        self.random = np.random.default_rng(seed)
        later = np.repeat(np.arange(1, nodes), 3)
        self.edges = np.column_stack([later, self.random.integers(later)])
        self.conductance = self.random.lognormal(0, 1.5, len(self.edges))
        self.source = self.random.normal(size=nodes)
        self.fixed = [0, nodes - 1]
        self.system = pg.PressureSystem(self.edges, self.conductance, self.source, self.fixed)
        columns = np.repeat(np.arange(len(self.edges)), 2)
        signs = np.tile([1.0, -1.0], len(self.edges))
        self.incidence = sparse.csr_array((signs, (self.edges.ravel(), columns)))[1:-1]

    def projected(self, raw):
        """The potential and the flux; for a raw flux of zero, the solution."""
        weighted = self.incidence @ sparse.diags_array(self.conductance)
        potential = spsolve(weighted @ self.incidence.T, self.source[1:-1] - self.incidence @ raw)
        return np.pad(potential, 1), raw + weighted.T @ potential

    def noise(self):
        return self.random.normal(size=len(self.edges))


@pytest.fixture
def problem():
    return Problem()


def test_solve(problem):
    pressure, flux = problem.projected(0 * problem.conductance)
    solution = problem.system.solve(tol=1e-11)
    np.testing.assert_allclose(solution.pressure, pressure, atol=1e-9)
    np.testing.assert_allclose(solution.flux, flux, atol=1e-9)
    assert solution.iterations > 0
    assert solution.certificate.relative_bound <= 1e-11
    assert solution.certificate.continuity_defect < 1e-14
    assert problem.system.solve(1e-8, guess=pressure).iterations == 0


def test_projections(problem):
    raw = problem.noise()
    np.testing.assert_allclose(problem.system.project(raw), problem.projected(raw)[1], atol=1e-10)
    tree = problem.system.project(raw, method="tree")
    np.testing.assert_allclose(problem.incidence @ tree, problem.source[1:-1], atol=1e-12)


@pytest.mark.parametrize("method", ["exact", "tree"])
def test_project_gradient_is_the_transpose(problem, method):
    system, raw, outer = problem.system, problem.noise(), problem.noise()
    linear_part = system.project(raw, method) - system.project(0 * raw, method)
    assert system.project_gradient(outer, method) @ raw == pytest.approx(outer @ linear_part)


@pytest.mark.parametrize("with_flux", [False, True])
def test_bound_is_the_true_error(problem, with_flux):
    pressure, flux = problem.projected(0 * problem.conductance)
    error = np.pad(0.01 * problem.random.normal(size=len(pressure) - 2), 1)
    found = problem.system.certify(pressure + error, flux + problem.noise() if with_flux else None)
    drop = problem.incidence.T @ error[1:-1]
    true = (found.flux - flux) ** 2 @ (1 / problem.conductance) + problem.conductance @ drop**2
    assert found.bound == pytest.approx(np.sqrt(true), rel=1e-8)
    assert found.rebalanced == with_flux
    assert not problem.system.certify(pressure, found.flux).rebalanced


def test_any_array_will_do():
    system = pg.PressureSystem([[0, 1], [1, 2]], [1, 2], (3, 0, 0), [2])
    pressure = system.solve().pressure  # It outlives its solution.
    np.testing.assert_allclose(pressure, [4.5, 1.5, 0])
    for same in (
        pressure.astype(np.float32),
        np.repeat(pressure, 2)[::2],
        pressure[:, None],
        pressure.astype(">f8"),
        list(pressure),
    ):
        assert system.certify(same).bound < 1e-6


def test_a_system_can_be_pickled(problem):
    copy = pickle.loads(pickle.dumps(problem.system))
    np.testing.assert_array_equal(copy.solve().flux, problem.system.solve().flux)


def test_results_are_not_copied(problem):
    solution = problem.system.solve()
    assert np.shares_memory(solution.pressure, solution.pressure)
    assert not problem.system.conductance.flags.writeable


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"edges": [[0, 1, 1], [1, 2, 0]]}, r"edges has the shape \(2, 3\); expected \(m, 2\)"),
        ({"edges": [[0.0, 1.5], [1, 2]]}, "edges has the type float64"),
        ({"edges": [[0, 1], [1, 3]]}, "edge 1 joins 1 and 3"),
        ({"edges": [[0, 1], [1, 2**32 + 2]]}, "which is no node"),
        ({"conductance": [1]}, "conductance has 1 values; expected 2"),
        ({"conductance": [1, -1]}, r"conductance\[1\] is -1"),
        ({"source": [1, np.nan, 0]}, r"source\[1\] is nan"),
        ({"source": [1j, 0, 0]}, "source has the type complex"),
        ({"fixed": [False, False, True]}, "fixed has the type bool"),
        ({"fixed": []}, "has no fixed pressure"),
    ],
)
def test_bad_systems(change, message):
    good = {"edges": [[0, 1], [1, 2]], "conductance": [1, 1], "source": [1, 0, 0], "fixed": [2]}
    with pytest.raises(pg.InputError, match=message):
        pg.PressureSystem(**good | change).solve()


def test_bad_arguments(problem):
    system = problem.system
    for call, message in [
        (lambda: system.certify(np.zeros(3)), "pressure has 3 values; expected 60"),
        (lambda: system.certify(np.zeros((30, 2))), "expected a vector"),
        (lambda: system.certify(np.zeros(60), []), "flux has 0 values"),
        (lambda: system.project(problem.noise(), "best"), "expected 'exact' or 'tree'"),
        (lambda: system.project([1.0], "tree"), "flux has 1 values"),
        (lambda: system.solve(tol=-1), "the tolerance is -1"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()


def test_threads_share_a_system():
    problem = Problem(2000)
    raws = [problem.noise() for _ in range(16)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda raw: problem.system.project(raw, "tree"), raws))
    np.testing.assert_array_equal(together, [problem.system.project(raw, "tree") for raw in raws])
