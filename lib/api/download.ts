import type { Job } from '../model/job.js'

const SUFFIX = '.speedscope.json'
const PIECES_PER_STEP = 16
/** Revoking the address at once can cancel the download. */
const URL_LIFETIME_MS = 60_000

export function assertCanDownload(): void {
  if (typeof document !== 'undefined') return
  throw new Error(
    'Downloading needs a page, and there is none here. In a worker, post the result of ' +
      'exportSpeedscopeProfile() to the page and save it there.',
  )
}

export function* download(pieces: string[], fileName: string = defaultName()): Job<void> {
  const blobs: Blob[] = []
  for (let from = 0; from < pieces.length; from += PIECES_PER_STEP) {
    blobs.push(new Blob(pieces.slice(from, from + PIECES_PER_STEP)))
    yield
  }
  const link = document.createElement('a')
  const url = (link.href = URL.createObjectURL(new Blob(blobs, { type: 'application/json' })))
  link.download = fileName.endsWith('.json') ? fileName : fileName + SUFFIX
  // Left out of the document, where the page's own click handlers would see it.
  link.click()
  setTimeout(() => URL.revokeObjectURL(url), URL_LIFETIME_MS)
}

/** With the time in it, so that saves made one after another can be distinguished. */
function defaultName(): string {
  return `gpu-${new Date().toISOString().slice(0, 19).replace(/[T:]/g, '-')}`
}
