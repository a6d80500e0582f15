"""Runs where PyTorch and PyTorch Geometric are installed."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import porograph as pg
import pytest

torch = pytest.importorskip("torch")
geometric = pytest.importorskip("torch_geometric")
operations = pytest.importorskip("porograph.torch")
EXAMPLE = Path(__file__).resolve().parents[2] / "examples/train_on_the_bound.py"


@pytest.fixture(params=["plain", "storage and drive"])
def system(request):
    random = np.random.default_rng(0)
    later = np.repeat(np.arange(1, 12), 2)
    edges = np.column_stack([later, random.integers(later)])
    more = {"drive": random.normal(size=22), "storage": random.random(12), "datum": np.ones(12)}
    coefficients = random.lognormal(size=22), random.normal(size=12)
    return pg.PressureSystem(
        edges, *coefficients, [0, 7], **({} if request.param == "plain" else more)
    )


def leaf(size):
    generator = torch.Generator().manual_seed(size)
    return torch.randn(size, dtype=torch.float64, generator=generator, requires_grad=True)


@pytest.mark.parametrize("method", ["exact", "tree"])
def test_projection_gradcheck(system, method):
    assert torch.autograd.gradcheck(lambda raw: operations.project(system, raw, method), leaf(22))


@pytest.mark.parametrize("sizes", [(12,), (12, 22)])
def test_bound_gradcheck(system, sizes):
    inputs = tuple(map(leaf, sizes))
    assert operations.bound(system, *inputs).item() == system.certify(*inputs).bound
    assert torch.autograd.gradcheck(lambda *given: operations.bound(system, *given), inputs)


def test_single_precision_columns(system):
    pressure = torch.zeros(12, 1, requires_grad=True)
    operations.bound(system, pressure).backward()
    assert (pressure.grad.dtype, pressure.grad.shape) == (torch.float32, (12, 1))


def test_data_can_be_batched():
    samples = [pg.Dataset(pg.generate(cells=cells, steps=2))[1] for cells in (70, 90)]
    graphs = [operations.to_data(one) for one in samples]
    (batch,) = geometric.loader.DataLoader(graphs, batch_size=2, num_workers=1)
    assert operations.bound(batch.system[1], batch[1].pressure) < 1e-9
    assert batch.validate()
    assert batch.x.shape == (160, len(pg.NODE_FEATURES))
    np.testing.assert_array_equal(batch[1].flux, samples[1].flux)
    np.testing.assert_array_equal(batch[1].edge_index.chunk(2, 1)[0].T, samples[1].system.edges)


def test_the_example_learns_from_the_bound_alone():
    done = subprocess.run(
        [sys.executable, EXAMPLE, "400"],
        env={"PYTHONPATH": str(Path(pg.__file__).parents[1]), "OMP_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
        check=True,
    )
    before, after = map(float, done.stdout.split("Bound: ")[1].split(" -> "))
    assert after < 0.7 * before
