/** Safari reads an address after the click has returned. */
const REVOKE_DELAY_MS = 60_000

export function download(blob: Blob, fileName: string): void {
  const href = URL.createObjectURL(blob)
  Object.assign(document.createElement('a'), { href, download: fileName }).click()
  setTimeout(() => URL.revokeObjectURL(href), REVOKE_DELAY_MS)
}
