// The HTML report, made in a browser.

import type { SpeedscopeFile } from '../../files/speedscope/file.js'
import { type Block, blocksOf, type BuiltPage, documentOf } from './document.js'
import type { PageView } from './view-types.js'

/** The build puts it in. */
declare const BUILT_PAGE: BuiltPage

export async function reportBlob(view: PageView, file: SpeedscopeFile): Promise<Blob> {
  const encoding = blocksOf(view, [file]).map(async ([id, json]): Promise<Block> => [
    id,
    await gzippedBase64(json),
  ])
  return new Blob([documentOf(view, await Promise.all(encoding), BUILT_PAGE)], {
    type: 'text/html',
  })
}

export function reportFileName({ profiles: [{ fileName }] }: PageView): string {
  return fileName.replace(/speedscope\.json$/, 'html')
}

async function gzippedBase64(text: string): Promise<string> {
  const gzipped = new Blob([text]).stream().pipeThrough(new CompressionStream('gzip'))
  const bytes = new Uint8Array(await new Response(gzipped).arrayBuffer())
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''))
}
