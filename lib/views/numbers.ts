// How times, shares and counts are written in text.

/** Milliseconds without the unit. A time that the clock can't distinguish from zero starts with "<". */
export function formatMs(ms: number, resolutionMs: number | null = null): string {
  // The slack keeps exactly one step from reading as less after rounding.
  if (resolutionMs && resolutionMs >= 0.001 && ms < resolutionMs * 0.999)
    return `<${Number(resolutionMs.toPrecision(2))}`
  if (ms === 0) return '<tick'
  return ms < 0.001 ? '<0.001' : ms.toFixed(ms < 1 ? 3 : 2)
}

export function formatPercent(share: number): string {
  return `${(share * 100).toFixed(1)}%`
}

/** A share of the frames, which never rounds to none or to all unless it is. */
export function formatPresence(share: number): string {
  if (share > 0 && share < 0.005) return '<1%'
  return share < 1 && share >= 0.995 ? '>99%' : `${Math.round(share * 100)}%`
}

/** A mean count: whole if it is, and otherwise to one decimal, or below 1 to two digits. */
export function formatCount(count: number): string {
  if (count > 0 && count < 1) return String(Number(count.toPrecision(2)))
  return String(Math.round(count * 10) / 10)
}

/** With separators between the thousands. */
export function formatWhole(count: number): string {
  return count.toLocaleString('en-US')
}

/** A time that is in few frames is as well measured as any, however small its average. */
export function formatAverage(ms: number, stepMs: number | null, presence: number = 1): string {
  return formatMs(ms, stepMs && ms / presence >= stepMs ? null : stepMs)
}

/** Whether a cell has the mark that `formatMs` gives a time too small to show. */
export function isTinyTime(cell: string): boolean {
  return /^<[^%]*$/.test(cell)
}

export function counted(count: number, noun: string): string {
  return `${formatWhole(count)} ${noun}${count === 1 ? '' : 's'}`
}
