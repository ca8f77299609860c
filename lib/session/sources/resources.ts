// Loads what a page names but doesn't run, such as its source maps, within one budget of bytes.

import type { Host, ProtocolSession, Realm } from '../driver.js'

export const MAX_FILE_BYTES = 100_000_000
export const MAX_ALL_BYTES = 300_000_000
const CHUNK_BYTES = 4_000_000

/** Its message ends the sentence "It could not be read:". */
export class Unreadable extends Error {}

export class Resources {
  readonly #session: ProtocolSession
  readonly #host: Host
  readonly #pageUrl: string
  readonly #signal: AbortSignal
  #bytesLeft = MAX_ALL_BYTES

  constructor(realm: Realm, signal: AbortSignal) {
    this.#session = realm.session()
    this.#host = realm.host
    this.#pageUrl = realm.url()
    this.#signal = signal
  }

  /** Counts bytes against the limits, and throws at them. `fileBytes` is all of that file so far. */
  spend(bytes: number, fileBytes: number = bytes): void {
    this.#signal.throwIfAborted()
    if (fileBytes > MAX_FILE_BYTES) throw new Unreadable(`it is over ${MAX_FILE_BYTES / 1e6} MB`)
    if (bytes > this.#bytesLeft) {
      throw new Unreadable(`the page's code is over ${MAX_ALL_BYTES / 1e6} MB in all`)
    }
    this.#bytesLeft -= bytes
  }

  /** `frameId` is undefined in a worker. */
  async load(url: string, frameId: string | undefined): Promise<string> {
    if (url.startsWith('data:')) return this.#decode(url)
    if (url.startsWith('file:') && this.#pageUrl.startsWith('file:')) return this.#readFile(url)
    if (!/^https?:/.test(url)) throw new Unreadable('its address is not a web address')
    return this.#collect(await this.#open(url, frameId))
  }

  #decode(url: string): string {
    this.spend(url.length)
    const comma = url.indexOf(',')
    const data = url.slice(comma + 1)
    const isBase64 = url.slice(0, comma).endsWith(';base64')
    return isBase64 ? textOfBase64(data) : decodeURIComponent(data)
  }

  async #readFile(url: string): Promise<string> {
    const file = await this.#host.localFile?.(url)
    if (!file) throw new Unreadable('there is no such file')
    this.spend(file.bytes)
    return file.read()
  }

  /** Through the browser, so that its cookies, proxy and accepted certificates apply. */
  async #open(url: string, frameId: string | undefined): Promise<AsyncIterable<Uint8Array>> {
    const options = { disableCache: false, includeCredentials: true }
    const answer = await this.#session
      .send('Network.loadNetworkResource', { url, frameId, options })
      .catch((error: Error) => error)
    if (answer instanceof Error || !('resource' in answer)) return this.#fetchOurselves(url)
    const { success, stream, httpStatusCode, netErrorName } = answer.resource
    if (success && stream) return this.#chunksOf(stream)
    throw new Unreadable(httpStatusCode ? `HTTP ${httpStatusCode}` : (netErrorName ?? 'no answer'))
  }

  /** The browser holds the request to the page's `connect-src`. From here, only its own origin is asked. */
  async #fetchOurselves(url: string): Promise<AsyncIterable<Uint8Array>> {
    const refusal = new Unreadable(
      "the browser refused, as under a Content-Security-Policy's connect-src",
    )
    if (new URL(url).origin !== new URL(this.#pageUrl).origin) throw refusal
    // A signal for each, as Node warns of one with many listeners. An extension may not fetch at all.
    const options = { redirect: 'manual', signal: AbortSignal.any([this.#signal]) } as const
    const response = await fetch(url, options).catch(() =>
      Promise.reject(this.#signal.reason ?? refusal),
    )
    if (response.ok && response.body) return response.body as unknown as AsyncIterable<Uint8Array>
    await response.body?.cancel()
    throw new Unreadable(`HTTP ${response.status}`)
  }

  async *#chunksOf(handle: string): AsyncIterable<Uint8Array> {
    try {
      for (let isDone = false; !isDone;) {
        const chunk = await this.#session.send('IO.read', { handle, size: CHUNK_BYTES })
        yield chunk.base64Encoded ? fromBase64(chunk.data) : new TextEncoder().encode(chunk.data)
        isDone = chunk.eof
      }
    } finally {
      this.#session.send('IO.close', { handle }).catch(() => {})
    }
  }

  async #collect(chunks: AsyncIterable<Uint8Array>): Promise<string> {
    const decoder = new TextDecoder()
    let text = ''
    let fileBytes = 0
    for await (const chunk of chunks) {
      fileBytes += chunk.length
      this.spend(chunk.length, fileBytes)
      text += decoder.decode(chunk, { stream: true })
    }
    return text + decoder.decode()
  }
}

export function textOfBase64(base64: string): string {
  return new TextDecoder().decode(fromBase64(base64))
}

function fromBase64(base64: string): Uint8Array {
  const binary = atob(base64)
  return new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at))
}
