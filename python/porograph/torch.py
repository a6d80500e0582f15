"""The projections and the bound as differentiable PyTorch operations, and PyTorch Geometric data.

The engine works on the processor in double precision. Results and gradients come back with the
device and type of the tensors given.
"""

from __future__ import annotations

from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.autograd.function import once_differentiable

from ._core import EDGE_FEATURES, PressureSystem, Sample


def _array(tensor: Tensor) -> Any:
    return tensor.detach().to("cpu", torch.float64).numpy()


def _like(values: Any, tensor: Tensor) -> Tensor:
    return torch.as_tensor(values).to(tensor).reshape(tensor.shape)


class _Projection(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, system: PressureSystem, raw: Tensor, method: str) -> Tensor:
        ctx.system, ctx.method = system, method
        return _like(system.project(_array(raw), method), raw)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, outer: Tensor) -> tuple[None, Tensor, None]:
        return None, _like(ctx.system.project_gradient(_array(outer), ctx.method), outer), None


class _Bound(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, system: PressureSystem, pressure: Tensor, flux: Tensor | None) -> Tensor:
        given = None if flux is None else _array(flux)
        eta, by_pressure, by_flux = system.bound_gradient(_array(pressure), given)
        ctx.by_pressure = _like(by_pressure, pressure)
        ctx.by_flux = None if flux is None else _like(by_flux, flux)
        return pressure.new_tensor(eta)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, outer: Tensor) -> tuple[None, Tensor, Tensor | None]:
        return None, outer * ctx.by_pressure, None if ctx.by_flux is None else outer * ctx.by_flux


def project(system: PressureSystem, raw: Tensor, method: str = "exact") -> Tensor:
    """`system.project`: the nearest balanced flux ("exact"), or one balanced in a pass ("tree")."""
    return _Projection.apply(system, raw, method)


def bound(system: PressureSystem, pressure: Tensor, flux: Tensor | None = None) -> Tensor:
    """`system.certify(pressure, flux).bound`: a loss that needs no labels."""
    return _Bound.apply(system, pressure, flux)


def to_data(sample: Sample) -> Any:
    """A sample as a `torch_geometric.data.Data`, which can be batched.

    `edge_index` holds the system's m edges and then the same reversed. `x` and `edge_attr` are the
    features, and `system` is the equation. A sample of a Dataset also gives `pressure`, `flux`
    (m values) and `next_saturation`.
    """
    from torch_geometric.data import Data

    edges, features = sample.system.edges, sample.edge_features
    turned = np.where(np.isin(EDGE_FEATURES, ["dx", "dy"]), -features, features)
    fields = ["base_pressure", "pressure_unit", "flux_unit", "saturation"]
    fields += [name for name in ("pressure", "flux", "next_saturation") if hasattr(sample, name)]
    return Data(
        system=sample.system,
        x=torch.tensor(sample.node_features),
        edge_index=torch.tensor(np.vstack([edges, edges[:, ::-1]]).T.copy(), dtype=torch.long),
        edge_attr=torch.tensor(np.vstack([features, turned])),
        **{name: torch.tensor(np.atleast_1d(getattr(sample, name))) for name in fields},
    )
