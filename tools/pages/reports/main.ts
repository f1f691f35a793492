import "../shared/theme.css";
import "./style.css";

import { pageData } from "../shared/data";
import { memoryPage, type MemoryData } from "./memory";
import { pathsPage, type PathsData } from "./paths";

const data = pageData() as MemoryData | PathsData;
document.body.append(data.kind === "memory" ? memoryPage(data) : pathsPage(data));
