import { around, type Point, pointText } from "../stage";
import { extentOf } from "./boxes";
import type { Description } from "./inspector";
import type { Location } from "./locate";
import type { Space } from "./space";

const titles: Record<Location["state"], string> = {
  free: "Cell: free",
  blocked: "Cell: blocked",
  partly_blocked: "Cell: partly blocked",
  too_fine: "Cell: has blocked voxels",
  outside: "Outside the volumes",
  not_loaded: "In a sublevel that is not loaded",
  beyond_page: "Beyond this page's bounds",
};

/** `asBox` outlines the point's search box instead of its node. */
export function describeLocation(found: Location, space: Space, point: Point, asBox = false): Description {
  const { name, voxelSize, areas } = space.data;
  const title = titles[found.state];
  const unknown = found.state === "too_fine" || found.state === "beyond_page";
  const rows: Description["rows"] = [
    ["Note", unknown ? "The page lacks this point's own cell. Ask navquery locate." : ""],
    ["Point", pointText(point)],
    ["Agent", name],
    ["Sublevels", found.sublevels.join(", ")],
  ];
  if (!("node" in found)) return { title, rows, extent: around(point) };
  const node = extentOf(found.node, voxelSize);
  rows.push(
    ["Layer", found.layer],
    ["Address", found.address],
    ["Min", pointText(node.min)],
    ["Max", pointText(node.max)],
    ["Voxel", found.voxel.join()],
    ["Morton code", found.mortonCode],
  );
  if (found.state !== "free") return { title, rows, extent: node, point };
  const box = found.box && extentOf(found.box, voxelSize);
  rows.push(
    ["Box", box ? `${pointText(box.min)} to ${pointText(box.max)}` : ""],
    ["Region", found.group.region],
    ["Component", found.group.component],
    ["Area", areas[found.group.area]],
  );
  return { title, rows, extent: asBox && box ? box : node, point };
}
