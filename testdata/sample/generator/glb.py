"""Writes a scene of named nodes and shared meshes as binary glTF."""

import json
import math
import struct
from typing import Any

from shapes import Surface, Vec

# Red, green, blue and alpha.
MATERIALS = {
    "hull": (0.72, 0.74, 0.78, 1.0),
    "deck": (0.25, 0.27, 0.31, 1.0),
    "trim": (0.90, 0.42, 0.08, 1.0),
    "glass": (0.30, 0.65, 0.90, 0.5),
    "solar": (0.06, 0.13, 0.45, 1.0),
    "lamp": (0.30, 0.95, 0.55, 1.0),
    "gold": (0.95, 0.75, 0.20, 1.0),
    "water": (0.05, 0.35, 0.60, 0.6),
    "rock": (0.40, 0.35, 0.31, 1.0),
}
FLOAT, UNSIGNED_SHORT = 5126, 5123
VERTEX_BUFFER, INDEX_BUFFER = 34962, 34963


def rounded(value: float) -> float:
    """Drops the last bits, in which maths libraries differ."""
    return round(value * 1024) / 1024


def turn(degrees: float, axis: Vec = (0, 1, 0)) -> list[float]:
    """A rotation as a quaternion."""
    half = math.radians(degrees) / 2
    parts = [*(part * math.sin(half) / math.hypot(*axis) for part in axis), math.cos(half)]
    return [round(part * 1e7) / 1e7 for part in parts]


class Glb:
    """Everything hangs from one root node, named after the level."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._nodes: list[dict[str, Any]] = [{"name": name.capitalize()}]
        self._meshes: list[dict[str, Any]] = []
        self._materials: list[str] = []
        self._accessors: list[dict[str, Any]] = []
        self._views: list[dict[str, int]] = []
        self._buffer = b""

    def mesh(self, name: str, **by_material: Surface) -> int:
        primitives = [self._primitive(material, surface) for material, surface in by_material.items()]
        self._meshes.append({"name": name, "primitives": primitives})
        return len(self._meshes) - 1

    def node(self, name: str, at: Vec = (0, 0, 0), parent: int = 0, **properties: object) -> int:
        """`properties` are glTF's own: mesh, rotation, scale and extras."""
        self._nodes[parent].setdefault("children", []).append(len(self._nodes))
        self._nodes.append({"name": name, "translation": [rounded(part) for part in at], **properties})
        return len(self._nodes) - 1

    def part(self, name: str, at: Vec = (0, 0, 0), **by_material: Surface) -> int:
        """A node with a mesh of its own."""
        return self.node(name, at, mesh=self.mesh(name, **by_material))

    def to_bytes(self) -> bytes:
        materials = [
            {
                "name": name,
                "pbrMetallicRoughness": {"baseColorFactor": MATERIALS[name], "metallicFactor": 0.1},
                "alphaMode": "OPAQUE" if MATERIALS[name][3] == 1 else "BLEND",
                "doubleSided": True,
            }
            for name in self._materials
        ]
        document = {
            "asset": {"version": "2.0", "generator": "libnav make_sample.py"},
            "scene": 0,
            "scenes": [{"name": self.name, "nodes": [0]}],
            "nodes": self._nodes,
            "meshes": self._meshes,
            "materials": materials,
            "accessors": self._accessors,
            "bufferViews": self._views,
            "buffers": [{"byteLength": len(self._buffer)}],
        }
        text = json.dumps(document, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        body = struct.pack("<I4s", len(text), b"JSON") + text
        body += struct.pack("<I4s", len(self._buffer), b"BIN\0") + self._buffer
        return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body

    def _primitive(self, material: str, surface: Surface) -> dict[str, Any]:
        vertices: dict[tuple[float, ...], int] = {}
        indices: list[int] = []
        for face in surface:
            corners = list(dict.fromkeys(tuple(rounded(part) for part in corner) for corner in face))
            for i in range(2, len(corners)):
                indices += [vertices.setdefault(corners[j], len(vertices)) for j in (0, i - 1, i)]
        if material not in self._materials:
            self._materials.append(material)
        columns = list(zip(*vertices, strict=True))
        positions = self._accessor(
            b"".join(struct.pack("<3f", *vertex) for vertex in vertices),
            VERTEX_BUFFER,
            type="VEC3",
            componentType=FLOAT,
            count=len(vertices),
            min=[min(column) for column in columns],
            max=[max(column) for column in columns],
        )
        packed = struct.pack(f"<{len(indices)}H", *indices)
        order = self._accessor(packed, INDEX_BUFFER, type="SCALAR", componentType=UNSIGNED_SHORT, count=len(indices))
        return {"attributes": {"POSITION": positions}, "indices": order, "material": self._materials.index(material)}

    def _accessor(self, data: bytes, target: int, **properties: object) -> int:
        self._accessors.append({"bufferView": len(self._views), **properties})
        self._views.append({"buffer": 0, "byteOffset": len(self._buffer), "byteLength": len(data), "target": target})
        self._buffer += data + b"\0" * (-len(data) % 4)
        return len(self._accessors) - 1
