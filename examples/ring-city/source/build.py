"""Makes the disk's models and its list of houses: `python build.py [FOLDER]`. It needs trimesh."""

import sys
from pathlib import Path

from dwellings import KINDS
from monuments import gate, temple, temple_mass
from streets import houses_yaml


def build(disk: Path) -> None:
    models = {"temple": temple(), "temple-collision": temple_mass().unpainted(), "gate": gate()}
    models |= {kind.name: kind.model() for kind in KINDS}
    files = {f"media/models/{name}.glb": model.glb() for name, model in models.items()}
    files["buildings/houses.yaml"] = houses_yaml().encode()
    for path, data in files.items():
        (disk / path).parent.mkdir(parents=True, exist_ok=True)
        (disk / path).write_bytes(data)


if __name__ == "__main__":
    build(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parents[1])
