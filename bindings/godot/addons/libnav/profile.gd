@tool
class_name LibnavProfile
extends Resource
## The size and the abilities of one kind of agent. A world is baked for each of its profiles.

## The name that agents and queries refer to.
@export var name := "default"
## The radius of a flier's sphere, or of a walker's capsule.
@export_range(0.01, 10.0, 0.01, "or_greater", "suffix:m") var radius := 0.5
## The extra distance that paths keep from colliders.
@export_range(0.0, 2.0, 0.01, "or_greater", "suffix:m") var clearance := 0.05
## A finer size opens narrower gaps, and takes more memory. With 0, the baker chooses.
@export_range(0.0, 4.0, 0.01, "or_greater", "suffix:m") var voxel_size := 0.0

@export_group("Walking")
## Keeps the agent on the ground. Without this, it flies.
@export var walks := false
@export_range(0.1, 10.0, 0.01, "or_greater", "suffix:m") var height := 1.8
## The highest step that it takes, up or down.
@export_range(0.01, 2.0, 0.01, "or_greater", "suffix:m") var step := 0.4
## The steepest ground that it walks on.
@export_range(1.0, 80.0, 0.1, "degrees") var slope := 45.0
## The deepest ledge that it drops from. 0 means none.
@export_range(0.0, 10.0, 0.01, "or_greater", "suffix:m") var drop := 0.0
## The widest gap that it jumps. 0 means none.
@export_range(0.0, 10.0, 0.01, "or_greater", "suffix:m") var jump := 0.0
@export var also_flies := false
@export var also_swims := false
