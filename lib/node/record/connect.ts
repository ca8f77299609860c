// Reaches a browser that is already running, or says what to do about it.
import puppeteer, { type Browser } from 'puppeteer-core'

const START_REMEDY =
  'Start the browser with --remote-debugging-port=<port> and --user-data-dir=<a new folder>, ' +
  'as Chrome 136 and later ignore the port in their everyday profile'
const INSPECT_REMEDY =
  'If debugging was switched on in chrome://inspect, give --connect ws://127.0.0.1:<port><path>, ' +
  "from the two lines of DevToolsActivePort in the browser's user data folder, and allow it when the browser asks"

export async function connectTo(given: string): Promise<Browser> {
  const address = /^\d+$/.test(given) ? `127.0.0.1:${given}` : given
  const where = /^wss?:/.test(address)
    ? { browserWSEndpoint: address }
    : { browserURL: address.includes('://') ? address : `http://${address}` }
  try {
    return await puppeteer.connect({ ...where, defaultViewport: null, protocolTimeout: 0 })
  } catch (error) {
    throw new Error(`couldn't connect to ${given}: ${explain(error as Error)}`, { cause: error })
  }
}

function explain({ message, cause }: Error): string {
  const code = (cause as NodeJS.ErrnoException | undefined)?.code
  if (/ECONNREFUSED/.test(`${code} ${message}`)) return `connection refused. ${START_REMEDY}`
  if (/json\/version: HTTP Not Found/.test(message)) {
    return `it serves no /json/version. ${INSPECT_REMEDY}. Otherwise, check the port`
  }
  if (/Unexpected server response: 40[34]/.test(message)) {
    return `${message}. The address changes each time that the browser starts. ${INSPECT_REMEDY}`
  }
  return `${message}. ${START_REMEDY}`
}

/** Gives the remedy if the browser refused to open a tab, and any other error back as it is. */
export function explainRefusedTab(error: Error): Error {
  if (!/Target\.createTarget\b.*not supported/i.test(error.message)) return error
  return new Error(
    'this browser refuses to open a tab, as Electron does. Record a window that is open with --tab, ' +
      'or the page in Chrome, without --connect',
    { cause: error },
  )
}
