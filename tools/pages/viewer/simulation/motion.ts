// Where obstacles and modifiers are between two frames.

import { Quaternion, Vector3 } from "three";

import { type Obstacle, placeOf, pointOf, turnOf } from "../overlays/obstacles";
import type { Point } from "../stage";

export function between(from: Point, to: Point, share: number): Point {
  return from.map((value, axis) => value + (to[axis] - value) * share) as Point;
}

/** A capsule turns about its middle, and would shrink on the way if each end went in a straight line. */
function capsuleBetween([from, to]: Point[], [nextFrom, nextTo]: Point[], share: number): Obstacle {
  const halfOf = (start: Point, end: Point): Vector3 => new Vector3(...end).sub(new Vector3(...start)).divideScalar(2);
  const [half, nextHalf] = [halfOf(from, to), halfOf(nextFrom, nextTo)];
  const turn = new Quaternion().setFromUnitVectors(half.clone().normalize(), nextHalf.normalize());
  half.applyQuaternion(new Quaternion().slerp(turn, share));
  const middle = new Vector3(...between(placeOf({ from, to }), placeOf({ from: nextFrom, to: nextTo }), share));
  return { from: pointOf(middle.clone().sub(half)), to: pointOf(middle.add(half)) };
}

/** The shape goes in a straight line, and turns the shorter way round. */
export function shapeBetween<Shape extends Obstacle>(first: Shape, second: Shape, share: number): Shape {
  const shape: Obstacle = {};
  for (const key of ["min", "max", "centre", "voxel", "translate"] as const) {
    const [from, to] = [first[key], second[key]];
    if (from && to) shape[key] = between(from, to, share);
  }
  if (first.rotate || second.rotate) shape.rotate = turnOf(first).slerp(turnOf(second), share).toArray();
  if (first.from && first.to && second.from && second.to) {
    Object.assign(shape, capsuleBetween([first.from, first.to], [second.from, second.to], share));
  }
  return { ...first, ...shape };
}
