"""Where torch computes, and how precisely."""

import torch

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
# bfloat16 is two to three times faster where the hardware has it, and far slower elsewhere.
_BFLOAT16 = (
    torch.cuda.is_bf16_supported(including_emulation=False)
    if DEVICE == "cuda"
    else torch.cpu.get_capabilities().get("avx512_bf16", False)
)


def autocast() -> torch.autocast:
    return torch.autocast(DEVICE, torch.bfloat16, enabled=_BFLOAT16)
