"""A transformer's training step, as a user's script would be. A show edits the constants."""

import time

import torch

COMPILED = False
BATCH = 8
HOST_SECONDS = 0.0
LOGS_LOSS = False
BREAKS_GRAPH = False


class Model(torch.nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.layers = torch.nn.ModuleList(
            torch.nn.TransformerEncoderLayer(512, 8, 2048, batch_first=True) for _ in range(3)
        )

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        for index in range(len(self.layers)):
            tokens = self.layers[index](tokens)
        return tokens.square().mean()


def with_graph_break(layer: torch.nn.Module) -> None:
    def activation(values: torch.Tensor) -> torch.Tensor:
        torch._dynamo.graph_break()
        return torch.relu(values)

    layer.activation = activation


torch.manual_seed(1)
model = Model().bfloat16()
if BREAKS_GRAPH:
    with_graph_break(model.layers[1])
torch.backends.cuda.enable_cudnn_sdp(False)  # it compiles anew in each process
forward = torch.compile(model) if COMPILED else model
weights = list(model.cuda().parameters())
tokens = torch.randn(BATCH, 256, 512, device="cuda", dtype=torch.bfloat16)
for _ in range(60):
    with torch.cuda.nvtx.range("step"):
        end = time.perf_counter() + HOST_SECONDS
        while time.perf_counter() < end:
            pass
        loss = forward(tokens)
        gradients = torch.autograd.grad(loss, weights)
        with torch.no_grad():
            torch._foreach_add_(weights, gradients, alpha=-0.001)
    if LOGS_LOSS:
        loss.item()
torch.cuda.synchronize()
