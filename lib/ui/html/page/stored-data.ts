// Reads the compressed blocks that are in the page's own file.

import { download } from '../download.js'
import { unpack } from '../line-pool.js'
import type { PackedJson, PageView } from '../view-types.js'

function readBlock<Value>(id: string): Promise<Value> {
  const binary = atob(document.getElementById(id)!.textContent!)
  const bytes = new Uint8Array(binary.length)
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at)
  return new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip')),
  ).json()
}

async function readJsonPieces(id: string): Promise<string[]> {
  return unpack(...(await Promise.all([readBlock<PackedJson>(id), readBlock<string[]>('lines')])))
}

export async function readView(): Promise<PageView> {
  return JSON.parse((await readJsonPieces('view')).join(''))
}

export async function saveProfile(index: number, fileName: string): Promise<void> {
  download(
    new Blob(await readJsonPieces(`profile-${index}`), { type: 'application/json' }),
    fileName,
  )
}
