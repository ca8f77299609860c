import { createRequire } from 'node:module'
import { dirname } from 'node:path'
import { hasDisplay } from '../../node/browser/display.js'
import { serveFolder } from '../../node/serve-folder.js'
import { restackFile } from '../../files/speedscope/restack-file.js'
import { inform, print, warn } from '../io/console.js'
import { loadAsOne } from '../io/load.js'
import { serialize } from '../../node/output/write-file.js'

interface Options {
  open: boolean
}

/** Returns once the viewer is being served. The server keeps the process alive until Ctrl-C. */
export async function run(patterns: string[], options: Options): Promise<number> {
  const { label, file } = await loadAsOne(patterns)
  // Speedscope picks its importer by the last part of the address.
  const stem = label.replace(/(\.speedscope)?\.json(\.gz)?$/, '').replace(/[^\w-]+/g, '-')
  const path = `/${stem}.speedscope.json`
  const viewer = createRequire(import.meta.url).resolve('speedscope/dist/release/index.html')
  const { origin } = await serveFolder(dirname(viewer), { [path]: serialize(restackFile(file)) })
  const address = `${origin}/#profileURL=${encodeURIComponent(path)}`
  print(address)
  if (options.open && hasDisplay()) {
    const { default: open } = await import('open')
    await open(address).catch((error: Error) => warn(`couldn't open a browser: ${error.message}`))
  }
  inform('Serving the viewer at that address. Press Ctrl-C to stop.')
  return 0
}
