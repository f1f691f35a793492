/** Why a search gave no whole path, by its status. It serves where the programs gave no reason of their own. */
const reasons = new Map([
  ["partial", "the path stops short of the goal"],
  ["unreachable", "no way that it may take leads to the goal"],
  ["start_blocked", "the start is blocked or forbidden"],
  ["goal_blocked", "the goal is blocked or forbidden"],
  ["outside", "an end is in no volume"],
  ["not_loaded", "an end is in a sublevel that is not loaded"],
  ["over_budget", "the search ran out of work before it reached the goal"],
]);

export function statusInWords(status: string): string {
  return reasons.get(status) ?? status;
}
