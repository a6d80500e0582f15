"""The paper's network in PyTorch: the oracle for our outputs and gradients, and our peer in speed.

Needs torch and safetensors, and a build with -DPOROGRAPH_BENCHMARKS=ON.
"""

from __future__ import annotations

import argparse
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import torch
from processes import BUILD
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn.functional import smooth_l1_loss

OURS = BUILD / "benchmarks/bench_torch_side"
WIDTH = 40
TOLERANCE = 1e-4


class Level(NamedTuple):
    start: Tensor
    end: Tensor
    features: Tensor
    degree: Tensor


class Problem(NamedTuple):
    nodes: Tensor
    fine: Level
    coarse: Level
    group: Tensor
    group_size: Tensor


def perceptron(inputs: int, head: bool = False) -> nn.Sequential:
    layers = [nn.Linear(inputs, WIDTH), nn.SiLU(), nn.Linear(WIDTH, WIDTH)]
    return nn.Sequential(*layers, *([nn.SiLU(), nn.Linear(WIDTH, 1)] if head else []))


def rows(values: Tensor, index: Tensor) -> Tensor:
    return values.index_select(0, index)


class Block(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.message = perceptron(3 * WIDTH)
        self.update = perceptron(2 * WIDTH)
        self.norm = nn.LayerNorm(WIDTH)

    def forward(self, h: Tensor, edges: Tensor, level: Level) -> Tensor:
        start, end = rows(h, level.start), rows(h, level.end)
        heard = torch.zeros_like(h)
        heard.index_add_(0, level.start, self.message(torch.cat([start, end, edges], 1)))
        heard.index_add_(0, level.end, self.message(torch.cat([end, start, edges], 1)))
        return self.norm(h + self.update(torch.cat([h, heard / level.degree], 1)))


class Twin(nn.Module):
    def __init__(self, weights: dict[str, Tensor]) -> None:
        super().__init__()
        self.node_encoder = perceptron(10)
        self.edge_encoder = perceptron(5)
        self.coarse_encoder = perceptron(3)
        self.blocks = nn.ModuleList(Block() for _ in range(4))
        self.fusion = perceptron(2 * WIDTH)
        self.pressure_head = perceptron(WIDTH, head=True)
        self.flux_head = perceptron(3 * WIDTH, head=True)
        self.load_state_dict(
            {name: in_layout(weights[f"weights.{name}"], p) for name, p in self.named_parameters()}
        )

    def forward(self, problem: Problem) -> tuple[Tensor, Tensor]:
        fine, coarse = problem.fine, problem.coarse
        faces, contacts = self.edge_encoder(fine.features), self.coarse_encoder(coarse.features)
        h = self.node_encoder(problem.nodes)
        for block in self.blocks[:2]:
            h = block(h, faces, fine)
        groups = h.new_zeros(len(problem.group_size), WIDTH).index_add_(0, problem.group, h)
        groups = groups / problem.group_size
        for block in self.blocks[2:]:
            groups = block(groups, contacts, coarse)
        h = h + self.fusion(torch.cat([h, rows(groups, problem.group)], 1))
        ends = torch.cat([rows(h, fine.start), rows(h, fine.end), faces], 1)
        return self.pressure_head(h)[:, 0], self.flux_head(ends)[:, 0]


def in_layout(ours: Tensor, parameter: Tensor) -> Tensor:
    """Our weights have a row for each input, and PyTorch's one for each output."""
    return ours.T.reshape(parameter.shape)


def read_problem(file: dict[str, Tensor], copies: int = 1) -> Problem:
    """A batch is one graph of several pieces, as in PyTorch Geometric."""

    def joined(index: Tensor, count: int) -> Tensor:
        return torch.cat([index.long() + copy * count for copy in range(copies)])

    def counts(index: Tensor, count: int) -> Tensor:
        return torch.bincount(index, minlength=copies * count).clamp(min=1).float()[:, None]

    def level(ends: Tensor, features: Tensor, count: int) -> Level:
        start, end = joined(ends[:, 0], count), joined(ends[:, 1], count)
        return Level(start, end, features.repeat(copies, 1), counts(torch.cat([start, end]), count))

    groups = int(file["group"].max()) + 1
    group = joined(file["group"], groups)
    return Problem(
        file["nodes"].repeat(copies, 1),
        level(file["faces"], file["edges"], len(file["nodes"])),
        level(file["contacts"], file["coarse_edges"], groups),
        group,
        counts(group, groups),
    )


def loss(outputs: tuple[Tensor, Tensor], file: dict[str, Tensor], copies: int = 1) -> Tensor:
    pressure = smooth_l1_loss(outputs[0], file["target.pressure"].repeat(copies))
    return pressure + 1.25 * smooth_l1_loss(outputs[1], file["target.flux"].repeat(copies))


def disagreement(file: dict[str, Tensor]) -> tuple[float, float]:
    """The worst relative difference in an output, and in the gradient of any one array."""

    def gap(ours: Tensor, theirs: Tensor) -> float:
        return float((ours - theirs.detach()).norm() / theirs.detach().norm())

    twin = Twin(file)
    pressure, flux = twin(read_problem(file))
    loss((pressure, flux), file).backward()
    return (
        max(gap(file["output.pressure"], pressure), gap(file["output.flux"], flux)),
        max(gap(in_layout(file[f"gradient.{n}"], p), p.grad) for n, p in twin.named_parameters()),
    )


def fastest(work: Callable[[], object]) -> float:
    """The least time of a second's worth of calls, after one that may compile."""
    clock = time.process_time if torch.get_num_threads() == 1 else time.perf_counter
    work()
    times: list[float] = []
    while len(times) < 5 or sum(times) < 1:
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)


def time_twin(file: dict[str, Tensor], batch: int, compiled: bool) -> float:
    twin, problem = Twin(file), read_problem(file, max(batch, 1))
    model = torch.compile(twin, dynamic=False) if compiled else twin
    if batch == 0:
        with torch.inference_mode():
            return fastest(lambda: model(problem))
    optimiser = torch.optim.AdamW(twin.parameters(), lr=1.2e-3, weight_decay=2e-6, fused=True)

    def update() -> None:
        optimiser.zero_grad()
        loss(model(problem), file, batch).backward()
        nn.utils.clip_grad_norm_(twin.parameters(), 1.0, foreach=True)
        optimiser.step()

    return fastest(update)


def ours(*arguments: object) -> str:
    return subprocess.check_output([OURS, *map(str, arguments)], text=True)


def compare_speed(file: dict[str, Tensor], batch: int, threads: int, compiled: bool) -> str:
    torch.set_num_threads(threads)
    torch.compiler.reset()
    nodes = len(file["nodes"])
    peers = [time_twin(file, batch, mode) for mode in ([False, True] if compiled else [False])]
    own = float(ours(nodes, threads, batch))
    times = [f"{1e3 * seconds:.3g}" for seconds in (own, *peers)] + [""] * (2 - len(peers))
    work = f"Update, batch of {batch}" if batch else "Inference"
    return f"| {work} | {nodes:,} | {threads} | {' | '.join(times)} | {min(peers) / own:.1f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, nargs="+", default=[173, 4252, 100_000])
    parser.add_argument("--threads", type=int, nargs="*", default=[1], help="none: only agreement")
    parser.add_argument("--batch", type=int, default=4, help="for training, up to 10,000 nodes")
    parser.add_argument("--eager-only", action="store_true", help="skip torch.compile")
    options = parser.parse_args()

    table = [
        "| Work | Nodes | Threads | Ours, ms | Eager, ms | Compiled, ms | Ratio to the better |",
        "|---|---|---|---|---|---|---|",
    ]
    for nodes in options.nodes:
        with tempfile.TemporaryDirectory() as folder:
            ours(nodes, Path(folder, "problem"))
            file = load_file(Path(folder, "problem"))
        outputs, gradients = disagreement(file)
        print(f"{nodes:,} nodes: outputs differ by {outputs:.1e}, gradients by {gradients:.1e}")
        if not (outputs < TOLERANCE and gradients < TOLERANCE):
            raise SystemExit(f"the twin disagrees by more than {TOLERANCE}")
        for batch in [0, options.batch] if nodes <= 10_000 else [0]:
            for threads in options.threads:
                table.append(compare_speed(file, batch, threads, not options.eager_only))
    if options.threads:
        print(f"\nPyTorch {torch.__version__}\n", *table, sep="\n")


if __name__ == "__main__":
    main()
