// The local web server behind `record <file>` and `view`.
import { once } from 'node:events'
import { realpath, stat } from 'node:fs/promises'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { extname, join, sep } from 'node:path'
import { contentType } from 'mime-types'
import send from 'send'

/** Engines such as Unity ship `game.wasm.br`, and count on the browser to unpack it. */
const ENCODINGS: Record<string, string | undefined> = { '.br': 'br', '.gz': 'gzip' }

/**
 * Gives a page and its workers `SharedArrayBuffer`. COOP and COEP would too, but they block iframes
 * of other sites and cut off pop-ups. This only leaves cookies out of plain requests to other sites.
 */
const ISOLATION = ['document-isolation-policy', 'isolate-and-credentialless'] as const

export interface Site {
  origin: string
  close(): void
}

/** Serves a folder, and nothing outside it, on a free port of 127.0.0.1. `extras` maps paths to text. */
export async function serveFolder(
  folder: string,
  extras: Record<string, string> = {},
  { isIsolated = false }: { isIsolated?: boolean } = {},
): Promise<Site> {
  const root = await realpath(folder)
  const server = createServer((request, response) => {
    if (isIsolated) response.setHeader(...ISOLATION)
    // It rejects when the address can't be decoded, or names nothing on the disk.
    answer(request, response, root, extras).catch(() => refuse(response, 404))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close() {
      server.close()
      server.closeAllConnections()
    },
  }
}

async function answer(
  request: IncomingMessage,
  response: ServerResponse,
  root: string,
  extras: Record<string, string>,
): Promise<void> {
  // Any other host name means that a web page has pointed its own domain at this port.
  if (!/^(127\.0\.0\.1|localhost):\d+$/.test(request.headers.host ?? '')) {
    return refuse(response, 403)
  }
  const encodedPath = (request.url ?? '/').split('?')[0].replace(/\/$/, '/index.html')
  const path = decodeURIComponent(encodedPath)
  response.setHeader('cache-control', 'no-store')
  if (Object.hasOwn(extras, path)) {
    const type = path.endsWith('.html') ? 'text/html' : 'application/json'
    response.writeHead(200, { 'content-type': `${type}; charset=utf-8` }).end(extras[path])
    return
  }
  if (!(await isFileInside(root, path))) return refuse(response, 404)
  // Only names below `root` count as dotfiles, so the folder itself may lie under one.
  send(request, encodedPath, { root, dotfiles: 'ignore' })
    .on('headers', () => describeContent(response, path))
    // Left to itself, `send` throws if a read fails once the headers have gone.
    .on('error', ({ status, headers }) => refuse(response, status, headers))
    .pipe(response)
}

/** Follows links before judging, which `send` doesn't. */
async function isFileInside(root: string, path: string): Promise<boolean> {
  const target = await realpath(join(root, path))
  return target.startsWith(join(root, sep)) && (await stat(target)).isFile()
}

function describeContent(response: ServerResponse, path: string): void {
  const suffix = extname(path)
  const encoding = ENCODINGS[suffix]
  if (!encoding) return
  const type = contentType(extname(path.slice(0, -suffix.length))) || 'application/octet-stream'
  response.setHeader('content-encoding', encoding).setHeader('content-type', type)
}

function refuse(response: ServerResponse, status: number, headers?: Record<string, string>): void {
  if (response.headersSent) response.destroy()
  else response.writeHead(status, { ...headers, 'content-length': 0 }).end()
}
