import { once } from 'node:events'
import { existsSync, realpathSync, statSync } from 'node:fs'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join, sep } from 'node:path'
import sirv from 'sirv'

export interface Site {
  origin: string
  close(): void
}

/** Serves a folder, and nothing outside it, on a free port of 127.0.0.1. `extras` maps paths to text. */
export async function serveFolder(
  folder: string,
  extras: Record<string, string> = {},
): Promise<Site> {
  const root = realpathSync(folder)
  const sendFile = sirv(root, { dev: true, extensions: [] })
  const server = createServer((request: IncomingMessage, response: ServerResponse) => {
    // Any other host name means that a web page has pointed its own domain at this port.
    if (!/^(127\.0\.0\.1|localhost):\d+$/.test(request.headers.host ?? '')) {
      return response.writeHead(403).end()
    }
    const path = (request.url ?? '/').split('?')[0].replace(/\/$/, '/index.html')
    if (Object.hasOwn(extras, path)) {
      const type = path.endsWith('.html') ? 'text/html' : 'application/json'
      return response.writeHead(200, { 'content-type': `${type}; charset=utf-8` }).end(extras[path])
    }
    if (!isFileInside(root, path)) return response.writeHead(404).end()
    request.url = path
    sendFile(request, response)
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

/** Follows links before judging, and keeps dotfiles such as .env private. */
function isFileInside(root: string, urlPath: string): boolean {
  let relative: string
  try {
    relative = decodeURI(urlPath)
  } catch {
    return false
  }
  const path = join(root, relative)
  if (/[/\\]\./.test(relative) || !existsSync(path) || !statSync(path).isFile()) return false
  return realpathSync(path).startsWith(join(root, sep))
}
