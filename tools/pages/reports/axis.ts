export interface Axis {
  /** Maps a value to 0 at the start of the axis and 1 at its end. */
  share(value: number): number;
  ticks: number[];
}

/** Covers the range with round steps. */
export function linearAxis(least: number, most: number): Axis {
  const span = Math.max(most - least, Math.abs(most) / 100) || 1;
  const power = 10 ** Math.floor(Math.log10(span / 6));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= span / 6) ?? 10);
  const first = Math.floor(least / step + 1e-9);
  const steps = Math.max(1, Math.ceil(most / step - 1e-9) - first);
  return {
    share: (value) => (value / step - first) / steps,
    ticks: Array.from({ length: steps + 1 }, (_, i) => (first + i) * step),
  };
}

/** Covers the range with whole powers of ten. Values below 0.001 stand at the start of the axis. */
export function logAxis(least: number, most: number): Axis {
  const log = (value: number): number => Math.log10(Math.max(value, 0.001));
  const first = Math.floor(log(least));
  const steps = Math.max(1, Math.ceil(log(most)) - first);
  return {
    share: (value) => (log(value) - first) / steps,
    ticks: Array.from({ length: steps + 1 }, (_, i) => 10 ** (first + i)),
  };
}
