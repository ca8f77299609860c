import { firstLine } from '../../session/messages.js'
import { runUserScript } from '../record/load-page.js'
import type { PageRecording } from '../record/record-page.js'

/** A page that draws only on input needs it throughout. Returns the function that ends it. */
export function keepRunningScript({
  page,
  options: { script },
  listener,
}: PageRecording): () => void {
  let isWanted = script !== undefined
  const repeat = async () => {
    while (isWanted) {
      await runUserScript(script!, page, '--script')
      await page.evaluate('new Promise((done) => setTimeout(done))')
    }
  }
  repeat().catch((error) => isWanted && listener.warn(`when run again, ${firstLine(error)}`))
  return () => (isWanted = false)
}
