"""Trains a PyTorch Geometric model on the bound alone, with no labels, and audits it.

python examples/train_on_the_bound.py [UPDATES]
"""

import random
import sys

import porograph as pg
import torch
from porograph.torch import bound, project, to_data
from torch import nn
from torch_geometric.nn import GINEConv


def layers(inputs, outputs, width=32):
    return nn.Sequential(nn.Linear(inputs, width), nn.SiLU(), nn.Linear(width, outputs))


class Surrogate(nn.Module):
    def __init__(self, width=32, depth=4):
        super().__init__()
        edge_width = len(pg.EDGE_FEATURES)
        self.encoder = layers(len(pg.NODE_FEATURES), width)
        self.blocks = nn.ModuleList(
            GINEConv(layers(width, width), edge_dim=edge_width, aggr="mean") for _ in range(depth)
        )
        self.pressure = layers(width, 1)
        self.flux = layers(2 * width + edge_width, 1)

    def forward(self, sample):
        data = to_data(sample)
        x = self.encoder(data.x)
        for block in self.blocks:
            x = x + block(x, data.edge_index, data.edge_attr)
        # One way less the other is antisymmetric, and the units make both outputs follow the rate.
        there, back = self.flux(torch.cat([*x[data.edge_index], data.edge_attr], 1))[:, 0].chunk(2)
        return {
            "pressure": data.base_pressure + data.pressure_unit * self.pressure(x)[:, 0],
            "flux": project(sample.system, data.flux_unit * (there - back), "tree"),
        }


def main(updates):
    torch.manual_seed(0)
    random.seed(0)
    samples = [pg.Dataset(pg.generate(seed=seed, steps=8))[-1] for seed in range(200)]
    held_out = [pg.Dataset(pg.generate(seed=seed)) for seed in range(1000, 1004)]

    model = Surrogate()
    before = pg.audit(model, held_out)
    optimiser = torch.optim.AdamW(model.parameters(), 3e-3)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, updates)
    for sample in random.choices(samples, k=updates):
        optimiser.zero_grad()
        bound(sample.system, **model(sample)).log().backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        schedule.step()

    with torch.no_grad():
        after = pg.audit(model, held_out)
    print(after)
    print(f"Bound: {before.mean('scaled_bound'):.3g} -> {after.mean('scaled_bound'):.3g}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 4000)
