#pragma once

/// Prints the status of a path through the sample world, baked into `folder`, and returns whether it was found.
bool fly_through_sample(const char* folder);
