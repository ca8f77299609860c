/** In steps of 1024, as a 4096×4096 texture is known to take 64 MB. */
export const BYTE_UNITS = ['B', 'KB', 'MB', 'GB']

export function formatBytes(bytes: number): string {
  const step = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), BYTE_UNITS.length - 1)
  const amount = bytes / 1024 ** step
  return `${Number(amount.toFixed(amount < 10 ? 1 : 0))} ${BYTE_UNITS[step]}`
}
