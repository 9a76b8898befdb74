"""Loads a folder of TAU profiles with Hatchet, and compares it with the folded stacks."""

import sys
from pathlib import Path

import hatchet

folder = Path(sys.argv[1])
frame = hatchet.GraphFrame.from_tau(str(folder))
(root,) = frame.graph.roots
assert root.frame["name"] == "main"

stacks = [line.split() for line in (folder / "stacks.folded").read_text().splitlines()]
assert any(stack.endswith("stage_closing") for stack, _ in stacks)
for name in {stack.split(";")[-1] for stack, _ in stacks}:
    expected = sum(int(time) for stack, time in stacks if stack.endswith(";" + name))
    loaded = frame.dataframe[frame.dataframe["name"] == name]["time"].sum()
    assert loaded == expected, (name, loaded, expected)
print(f"Hatchet loaded {len(stacks)} regions of {len(list(folder.glob('profile.*')))} threads")
