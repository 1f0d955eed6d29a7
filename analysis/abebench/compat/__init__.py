"""Keeps the imports of the first release working. No other module of ours uses the old names."""

import importlib
import importlib.util
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

# Each old module, with the modules that now have its contents.
MOVED: dict[str, list[str]] = {
    "models": [],
    "cli.runs": ["cli.bundles"],
    "cluster": ["workflow.cluster"],
    "doctor": ["cli.doctor"],
    "estimator": ["security.estimator"],
    "frame": ["reporting.frame"],
    "metrics": ["schemes.metrics"],
    "models.bsw": ["schemes.pairing.bsw_model"],
    "models.curves": ["schemes.pairing.curves_model"],
    "models.files": ["schemes.toolkit.model"],
    "models.kpabe": ["schemes.kpabe.model"],
    "models.ntt": ["schemes.pre.ntt_model"],
    "models.oracle": ["schemes.oracle_model"],
    "models.pairing": ["schemes.pairing.primitives_model"],
    "models.pre": ["schemes.pre.model"],
    "models.ring": ["schemes.lattice.ring_model"],
    "models.sharing": ["schemes.pairing.sharing_model"],
    "models.trapdoor": ["schemes.trapdoor.model"],
    "models.waters": ["schemes.pairing.waters_model"],
    "plan": ["workflow.plan"],
    "points": ["workflow.points"],
    "progress": ["running.progress"],
    "running.build": ["building.build"],
    "running.native": ["building.native"],
    "running.peers": ["building.peers", "building.cargo", "building.peers.openfhe"],
    "running.sources": ["building.sources"],
    "schemes": ["compat.schemes"],
    "schemes.files": ["compat.schemes"],
    "schemes.kpabe": ["compat.schemes"],
    "schemes.kpabe_bounds": ["schemes.kpabe.bounds"],
    "schemes.kpabe_noise": ["schemes.kpabe.noise"],
    "schemes.kpabe_solver": ["schemes.kpabe.solver"],
    "schemes.levels": ["security.levels", "schemes.lattice.security"],
    "schemes.moduli": ["schemes.lattice.moduli"],
    "schemes.noise": ["schemes.lattice.noise"],
    "schemes.ntt": ["compat.schemes"],
    "schemes.pairing": ["compat.schemes"],
    "schemes.pre": ["compat.schemes"],
    "schemes.pre_bounds": ["schemes.pre.bounds"],
    "schemes.pre_noise": ["schemes.pre.noise"],
    "schemes.pre_solver": ["schemes.pre.solver", "building.peers.openfhe"],
    "schemes.security": ["schemes.lattice.security"],
    "schemes.trapdoor": ["compat.schemes", "schemes.trapdoor.family", "schemes.trapdoor.cpabe"],
    "schemes.trapdoor_bounds": ["schemes.trapdoor.bounds"],
    "schemes.trapdoor_solver": ["schemes.trapdoor.solver"],
    "security": ["security.query"],
    "statistics": ["running.statistics"],
    "steps": ["workflow.steps"],
    "terminal": ["cli.terminal"],
    "workflow": ["workflow.run"],
}


def _homes(module: str) -> list[ModuleType]:
    names = MOVED[module.removeprefix("abebench.")]
    return [importlib.import_module(f"abebench.{name}") for name in names]


def old_names(module: str) -> Callable[[str], Any]:
    """The `__getattr__` of an old module that was split, or whose name a package now has."""

    def find(name: str) -> Any:
        if name == "__all__":
            return [key for home in _homes(module) for key in vars(home) if key[0] != "_"]
        # Python also asks a package for a submodule, before it imports one.
        is_package = "__path__" in vars(sys.modules[module])
        if name[0] != "_" and not (is_package and importlib.util.find_spec(f"{module}.{name}")):
            for home in _homes(module):
                if hasattr(home, name):
                    return getattr(home, name)
        raise AttributeError(f"module '{module}' has no attribute '{name}'")

    return find


class OldModules:
    """A finder and loader for `sys.meta_path`, where it comes after those that look for files."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        old = name.removeprefix("abebench.")
        if old == name or old not in MOVED:
            return None
        return ModuleSpec(name, self, is_package=not MOVED[old])  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        if len(homes := _homes(module.__name__)) == 1:
            sys.modules[module.__name__] = homes[0]
        else:
            vars(module)["__getattr__"] = old_names(module.__name__)
