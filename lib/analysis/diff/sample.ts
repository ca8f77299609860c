import { sum } from '../statistics.js'

export function mean(values: number[]): number {
  return sum(values) / values.length
}

export function median(values: number[]): number {
  const sorted = new Float64Array(values).sort()
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2
}

/** The variance within groups that each have a mean of their own. 0 if no group has two values. */
export function variance(...groups: number[][]): number {
  let squares = 0
  let degrees = 0
  for (const values of groups) {
    const centre = mean(values)
    for (const value of values) squares += (value - centre) ** 2
    degrees += values.length - 1
  }
  return degrees > 0 ? squares / degrees : 0
}

/** The t that Student's distribution lies beyond, on either side, with probability `alpha`. */
export function criticalT(alpha: number, degrees: number): number {
  let low = 0
  let high = Math.PI / 2
  for (let step = 0; step < 50; step++) {
    const angle = (low + high) / 2
    if (chanceWithin(angle, degrees) < 1 - alpha) low = angle
    else high = angle
  }
  return Math.tan(low) * Math.sqrt(degrees)
}

/** P(|t| < √degrees · tan(angle)), which for whole degrees of freedom is a finite series. */
function chanceWithin(angle: number, degrees: number): number {
  const cosine = Math.cos(angle)
  const isOdd = degrees % 2 === 1
  let series = 0
  let term = isOdd ? cosine : 1
  for (let power = isOdd ? 1 : 0; power < degrees - 1; power += 2) {
    series += term
    term *= (cosine * cosine * (power + 1)) / (power + 2)
  }
  series *= Math.sin(angle)
  return isOdd ? ((angle + series) * 2) / Math.PI : series
}
